"""A comparison as plain data: records for programs, and a table for spreadsheets."""

import math
from typing import Any

import pandas as pd

from rarelab.study.comparison.result import Comparison, Row
from rarelab.study.recipe import Choice


def record(comparison: Comparison, row: Row) -> dict[str, Any]:
    """A figure that the row lacks is NaN."""
    entry, judgement, matrix = row.entry, row.judgement, row.at_half
    metrics = ["average_precision", "roc_auc", *row.per_fold, comparison.plan.metric]
    low, high = judgement.interval if judgement else (math.nan, math.nan)
    return {
        "title": row.title,
        "method": entry.method.name,
        "model": entry.model.name,
        "verdict": row.verdict,
        **{metric: row.mean(metric) for metric in metrics},
        "difference": judgement.difference.mean if judgement else math.nan,
        "difference_low": low,
        "difference_high": high,
        "p_value": judgement.p_value if judgement else math.nan,
        "found_at_half": matrix.tp if matrix else math.nan,
        "false_alarms_at_half": matrix.fp if matrix else math.nan,
        "f1_at_half": matrix.f1 if matrix else math.nan,
        "baseline_found_flagging_as_many": row.matched_found,
        "failure": row.failure,
    }


def details(row: Row) -> dict[str, Any]:
    """What does not fit in one cell."""
    model = row.entry.model
    return {
        "settings": row.entry.method.values | (model.values if isinstance(model, Choice) else {}),
        "column": row.column,
        "notes": list(row.notes),
        "per_fold": {metric: values.tolist() for metric, values in row.per_fold.items()},
    }


def leaderboard_table(comparison: Comparison) -> pd.DataFrame:
    return pd.DataFrame([record(comparison, row) for row in comparison.leaderboard])
