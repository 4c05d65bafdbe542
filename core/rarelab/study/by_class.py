"""Results for three or more classes: each against the rest, and their unweighted mean."""

import math

import pandas as pd

from rarelab.study.fitting import Scored
from rarelab.wording import count, figure, listed, quoted


def class_figures(scored: Scored) -> pd.DataFrame:
    """A row for each class, where a case is called the class with its highest score."""
    sweeps = scored.class_sweeps.sweeps
    rows = [
        {
            "class": label,
            "rows": matrix.positives,
            "found": matrix.tp,
            "false_alarms": matrix.fp,
            "recall": matrix.recall,
            "precision": matrix.precision,
            "f1": matrix.f1,
            "average_precision": sweeps[code].average_precision if code in sweeps else math.nan,
            "roc_auc": sweeps[code].roc_auc if code in sweeps else math.nan,
        }
        for code, (label, matrix) in enumerate(
            zip(scored.dataset.classes, scored.class_matrix.per_class, strict=True)
        )
    ]
    return pd.DataFrame(rows)


def macro_figures(scored: Scored) -> dict[str, float]:
    """Means over the classes that have rows here."""
    matrix, sweeps = scored.class_matrix, scored.class_sweeps
    return {
        "recall": matrix.macro_recall,
        "precision": matrix.macro_precision,
        "f1": matrix.macro_f1,
        "average_precision": sweeps.macro_average_precision,
        "roc_auc": sweeps.macro_roc_auc,
    }


def class_reading(scored: Scored) -> str:
    table = class_figures(scored)
    text = (
        f"{table['found'].sum():,} of {count(len(scored.rows), 'row')} are called their own class. "
        f"Macro recall is {figure(scored.class_matrix.macro_recall)}."
    )
    for names, fault in (
        (table["class"][(table["rows"] > 0) & (table["found"] == 0)], "Never found"),
        (table["class"][table["rows"] == 0], "No rows to judge on"),
    ):
        if len(names):
            text += f" {fault}: {listed(map(quoted, names))}."
    return text


TITLES = {
    "class": "Class",
    "rows": "Rows",
    "found": "Found",
    "false_alarms": "False alarms",
    "recall": "Recall",
    "precision": "Precision",
    "f1": "F1",
    "average_precision": "Average precision",
    "roc_auc": "ROC AUC",
}


def class_table(scored: Scored) -> pd.DataFrame:
    """The figures of each class and their macro mean, as text to show."""
    table = pd.DataFrame([*class_figures(scored).to_dict("records"), macro_figures(scored)])
    table["class"] = table["class"].fillna("Macro mean")
    for name in ("rows", "found", "false_alarms"):
        table[name] = [f"{n:,.0f}" if not math.isnan(n) else "" for n in table[name]]
    for name in macro_figures(scored):
        table[name] = table[name].map(figure)
    return table.rename(columns=TITLES)
