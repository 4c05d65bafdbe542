"""``rarelab resample``."""

import argparse
from pathlib import Path

from rarelab.cli import options
from rarelab.cli.terminal import say
from rarelab.errors import RarelabError
from rarelab.export.files import format_of, to_bytes
from rarelab.export.tables import real_rows, resampled_table
from rarelab.study.forecast import sample_forecast
from rarelab.wording import count


def add_options(parser: argparse.ArgumentParser) -> None:
    options.add_table(parser)
    options.add_method(parser)
    options.add_output(
        parser, "A .csv, .parquet or .xlsx file. The test rows of out.csv go to out-test.csv."
    )
    parser.add_argument(
        "--whole-table",
        action="store_true",
        help="Resample every row. No part of the output is then a fair test.",
    )


def run(arguments: argparse.Namespace) -> None:
    if "method" not in arguments and arguments.recipe is None:
        raise RarelabError("Choose a method, such as --method smote.")
    output: Path = arguments.output
    form = format_of(output)
    test_output = output.with_stem(f"{output.stem}-test")
    for path in [output] if arguments.whole_table else [output, test_output]:
        options.check_output(path, arguments)
    lab, recipe = options.open_study(arguments)
    options.foretell(sample_forecast(lab, recipe, arguments.whole_table))
    change = lab.change(recipe, arguments.whole_table)
    tables = {output: resampled_table(change)}
    if not arguments.whole_table:
        tables[test_output] = real_rows(change.dataset, lab.split(recipe).test)
    # Both are made before either is written, so that a failure leaves no half of a pair.
    for path, content in {p: to_bytes(table, form) for p, table in tables.items()}.items():
        path.write_bytes(content)

    options.tell(
        [*options.table_notes(lab, recipe, not arguments.whole_table), *change.sample.notes]
    )
    say(f"{recipe.method_title} {change.summary}.")
    say(f"Before: {change.sizes(change.before)}")
    say(f"After:  {change.sizes(change.after)}")
    for path, table in tables.items():
        kind = "resampled row" if path == output else "untouched test row"
        say(f"Wrote {count(len(table), kind)} to {path}")
