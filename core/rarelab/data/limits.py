"""The largest table that Rarelab takes, and the refusals past it."""

from rarelab.errors import RarelabError

MAX_ROWS = 10_000_000
MAX_COLUMNS = 5_000
MAX_CLASSES = 100
DASHBOARD_BYTES = 2**30
"""The most that the dashboard reads from one file, uploaded or unpacked."""


def check_shape(rows: int = 0, columns: int = 0) -> None:
    """Refuse a table that is known to have at least this many rows or columns."""
    for found, limit, noun in ((rows, MAX_ROWS, "rows"), (columns, MAX_COLUMNS, "columns")):
        if found > limit:
            raise RarelabError(
                f"The table has more than {limit:,} {noun}, which is the most that Rarelab reads. "
                f"Save a copy with fewer {noun}."
            )


def check_size(size: int, max_bytes: int | None, what: str = "The file") -> None:
    """Refuse content that is known to take at least ``size`` bytes."""
    if max_bytes is None or size <= max_bytes:
        return
    scales = ((2**30, "GB"), (2**20, "MB"), (2**10, "kB"))
    scale, unit = next((pair for pair in scales if max_bytes >= pair[0]), (1, "bytes"))
    raise RarelabError(
        f"{what} is larger than the limit of {max_bytes / scale:.4g} {unit}. Save a copy with "
        "fewer rows or columns, or use the command line, which has no limit on size."
    )
