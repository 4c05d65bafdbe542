import numpy as np
import pytest
from hypothesis import strategies as st


@pytest.fixture(scope="session")
def scored_rows():
    """A strategy for labels of both classes, with scores that often tie."""
    score = st.integers(0, 8).map(lambda n: n / 8) | st.floats(0, 1)
    rest = st.lists(st.tuples(st.booleans(), score), max_size=40)
    rows = st.builds(lambda a, b, more: [(True, a), *more, (False, b)], score, score, rest)
    return rows.map(lambda pairs: tuple(np.array(column) for column in zip(*pairs, strict=True)))
