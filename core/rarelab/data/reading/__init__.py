"""One reader for the library, the command line and the dashboard."""

from rarelab.data.reading.load import load_table, read_table
from rarelab.data.reading.options import AmbiguousFile, ReadOptions
from rarelab.data.reading.table import Table

__all__ = ["AmbiguousFile", "ReadOptions", "Table", "load_table", "read_table"]
