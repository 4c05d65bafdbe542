"""Whole commands, start-up included, beside the imbalanced-learn script that does the same.

    python -m benchmarks.commands [--data FOLDER]

FOLDER holds mammography.csv and adult-train.csv; without it only the generated table runs.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import as_csv, payments, watching

PEER = Path(__file__).parent / "peers" / "command.py"


def measure(*words) -> tuple[float, float]:
    """Seconds and peak megabytes: the better of two runs, unless one takes long."""
    runs = []
    while len(runs) < 2 and sum(took for took, _ in runs) < 10:
        start = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen([sys.executable, *words], **quiet)
        with watching(process.pid) as memory:
            assert process.wait() == 0, words
        runs.append((time.perf_counter() - start, max(memory)))
    return min(runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        large, output = Path(folder) / "285000x30.csv", Path(folder) / "out.csv"
        large.write_bytes(as_csv(payments(285_000)))
        real = [data / "mammography.csv", data / "adult-train.csv"] if data else []
        for table in [*real, large]:
            for name, options in (("resample", ["-o", output]), ("evaluate", ["--json"])):
                ours = measure("-m", "rarelab.cli", name, table, "--method", "smote", *options)
                theirs = measure(PEER, name, table, output, "yes" if table == large else "no")
                print(
                    f"{name} {table.name:<18}{ours[0]:6.1f} s {ours[1]:6,.0f} MB   peer "
                    f"{theirs[0]:6.1f} s {theirs[1]:6,.0f} MB   {theirs[0] / ours[0]:.1f}× faster",
                    flush=True,
                )


if __name__ == "__main__":
    main()
