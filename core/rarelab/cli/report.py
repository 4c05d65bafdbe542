"""``rarelab report``."""

import argparse
from pathlib import Path

from rarelab.cli import options
from rarelab.cli.terminal import say
from rarelab.errors import RarelabError
from rarelab.study.forecast import forecast, is_large
from rarelab.wording import quoted


def add_options(parser: argparse.ArgumentParser) -> None:
    options.add_recipe(parser)
    options.add_output(parser, "An .html file.")
    parser.add_argument(
        "--compare",
        action="store_true",
        help="Run the default comparison over repeated folds, and include its verdict.",
    )


def run(arguments: argparse.Namespace) -> None:
    # Plotly and the comparison are slow to import, and --help needs neither.
    from rarelab.export.report import html_report
    from rarelab.study.comparison import ComparisonPlan, Study
    from rarelab.study.comparison.estimate import study_forecast

    output: Path = arguments.output
    if output.suffix.lower() not in (".html", ".htm"):
        raise RarelabError(f"The output {quoted(output.name)} must end in .html.")
    options.check_output(output, arguments)
    lab, recipe = options.open_study(arguments)
    comparison = None
    if arguments.compare:
        study = Study(lab, recipe, ComparisonPlan())
        if is_large(lab, recipe):
            options.foretell(study_forecast(study))
        comparison = study.run()
    options.foretell(forecast(lab, recipe, recipe.baseline, probabilities=True))
    notes = [*options.table_notes(lab, recipe), *lab.method_notes(recipe)]
    output.write_bytes(html_report(lab, recipe, comparison).encode())
    options.tell(notes)
    if comparison is not None:
        say(comparison.headline)
    say(f"Wrote the report to {output}")
