"""Small tables that several test modules use."""

import numpy as np
import pandas as pd

AWKWARD = ["![x](http://127.0.0.1/u.png)", "<b>bold</b>", "$a$ :smile:", "=1+1"]


def claims(rows=600, rare=60, seed=0):
    """Mixed columns with gaps, an identifier, a repeating customer and a date."""
    rng = np.random.default_rng(seed)
    fraud = rng.permutation(rows) < rare
    return pd.DataFrame(
        {
            "claim_id": [f"C{n:05d}" for n in range(rows)],
            "customer_id": rng.integers(1000, 1000 + rows // 3, rows),
            "filed": pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(rows), "D"),
            "amount": rng.normal(100 + 30 * fraud, 20).round(2),
            "age": pd.Series(rng.integers(18, 80, rows), dtype="Int64").mask(
                rng.random(rows) < 0.1
            ),
            "region": rng.choice(["north", "south", "east"], rows),
            "fraud": np.where(fraud, "yes", "no"),
        }
    )


def awkward(rows=300, seed=0):
    """Names and labels that Markdown, Plotly or a spreadsheet would act on."""
    rng = np.random.default_rng(seed)
    rare = rng.permutation(rows) < 40
    image, bold, formula, sum_ = AWKWARD
    return pd.DataFrame(
        {
            image: rng.normal(2 * rare).round(3),
            bold: rng.choice(AWKWARD, rows),
            formula: np.where(rare, 1, 0),
            sum_: np.where(rare, image, sum_),
        }
    )
