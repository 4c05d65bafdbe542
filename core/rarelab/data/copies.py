"""Finding rows that are exact copies of each other."""

import numpy as np
import pandas as pd

from rarelab.arrays import Ints


def first_copy(frame: pd.DataFrame) -> Ints:
    """For each row, the position of the first row equal to it. Gaps equal gaps."""
    first = np.arange(len(frame))
    # Each column only has to tell apart the rows still tied, which one continuous column ends.
    tied = first.copy()
    group = np.zeros(len(frame), dtype=np.int64)
    for _, column in frame.items():
        codes, values = pd.factorize(column.take(tied))
        group = pd.factorize(group * (len(values) + 1) + codes + 1)[0]
        shared = np.bincount(group)[group] > 1
        tied, group = tied[shared], group[shared]
        if not len(tied):
            return first
    _, starts, members = np.unique(group, return_index=True, return_inverse=True)
    first[tied] = tied[starts][members]
    return first
