"""The time to read a CSV file, beside a bare ``pandas.read_csv``.

Run with ``python -m benchmarks.reading``. The full-size table is 285,000 × 31, about 150 MB.
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import as_csv, payments, seconds
from rarelab.data.reading import read_table

ROWS = 285_000
REPEATS = 5


def mixed(rows: int) -> pd.DataFrame:
    """Identifiers, dates, categories and gaps, as in a customer table."""
    random = np.random.default_rng(0)
    frame = payments(rows).iloc[:, -21:].round(2)
    frame["customer"] = [f"C{number:08}" for number in range(rows)]
    days = pd.date_range("2020-01-01", periods=1500).strftime("%d/%m/%Y")
    frame["joined"] = random.choice(days, rows)
    frame["income"] = frame["v10"].astype(str).mask(random.random(rows) < 0.05, "N/A")
    for place in range(7):
        frame[f"answer_{place}"] = random.choice(["Yes", "No", "No internet service"], rows)
    return frame


def compare(title: str, content: bytes, **told_to_pandas: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        path.write_bytes(content)
        readers = (lambda: read_table(path), lambda: pd.read_csv(path, **told_to_pandas))
        ours, theirs = np.min([[seconds(read) for read in readers] for _ in range(REPEATS)], axis=0)
    print(
        f"{title:<26}{len(content) / 1e6:5.0f} MB  Rarelab {ours:.2f} s  "
        f"pandas {theirs:.2f} s  ratio {ours / theirs:.1f}"
    )


def main() -> None:
    content = as_csv(payments(ROWS))
    compare("numbers, a tenth the rows", as_csv(payments(ROWS // 10)))
    compare("numbers", content)
    compare("decimal commas", content.replace(b",", b";").replace(b".", b","), sep=";", decimal=",")
    compare("mixed types", as_csv(mixed(ROWS)))


if __name__ == "__main__":
    main()
