"""The analysis as one HTML file that needs no network, and holds no row beyond those it draws."""

import base64
import datetime
import hashlib
import platform
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version
from importlib.resources import files
from typing import NamedTuple

import jinja2
import plotly.graph_objects as go
import plotly.io
from plotly.offline import get_plotlyjs

from rarelab.data.dataset import Dataset, resampled_note
from rarelab.data.reading.account import excerpt
from rarelab.data.reading.cells import MISSING
from rarelab.data.roles import Role
from rarelab.errors import RarelabError
from rarelab.plots import curves, diagnosis, matrices, threshold
from rarelab.plots.story import chapter_figures
from rarelab.plots.style import CONFIG
from rarelab.study import decision_text as text
from rarelab.study.by_class import class_reading, class_table
from rarelab.study.comparison import Comparison
from rarelab.study.comparison.advice import half_reading, spread_reading
from rarelab.study.decision import Decision
from rarelab.study.findings import findings
from rarelab.study.lab import Lab
from rarelab.study.pins import decide_or_fix, titled_settings
from rarelab.study.recipe import Recipe
from rarelab.study.story import CHAPTERS, story
from rarelab.wording import count, figure, listed, percent, quoted

_LIBRARIES = {
    "Rarelab": "rarelab",
    "scikit-learn": "scikit-learn",
    "pandas": "pandas",
    "NumPy": "numpy",
    "SciPy": "scipy",
    "Plotly": "plotly",
}
_MOST_FINDINGS = 12
_MOST_NAMES = 60
_CHART_HEIGHT = 290


class _Chart(NamedTuple):
    title: str
    json: str
    height: int
    caption: str


def prepare_report(lab: Lab, recipe: Recipe) -> None:
    """Make every fit that the report needs, side by side."""

    def calibrate() -> None:
        with suppress(RarelabError):  # The report does without probabilities.
            lab.decision(recipe)

    jobs: list[Callable[[], object]] = [calibrate]
    lab.together(jobs + [partial(decide_or_fix, lab, side) for side in (recipe, recipe.baseline)])


def html_report(lab: Lab, recipe: Recipe, comparison: Comparison | None = None) -> str:
    prepare_report(lab, recipe)
    dataset, found = lab.dataset(recipe), findings(lab, recipe)
    decision, failure = decide_or_fix(lab, recipe)
    scripts = [get_plotlyjs(), _asset("report.js")]
    figures = {key: chapter_figures(key, lab, recipe, comparison) for key in CHAPTERS}
    is_multiclass = len(dataset.classes) > 2
    return _template().render(
        title=f"Finding {quoted(dataset.positive)} in {quoted(dataset.target)}",
        about=[
            lab.table.name,
            f"{count(len(dataset.y), 'row')} and {count(dataset.X.shape[1], 'input')}",
            recipe.method_title,
            recipe.model_title,
        ],
        date=f"{datetime.date.today():%d %B %Y}".lstrip("0"),
        serious=[finding for finding in found if finding.is_serious],
        resampled=resampled_note(dataset.frame),
        tiles=_tiles(decision),
        subject=text.subject(decision),
        cautions=list(filter(None, [failure, text.evidence(decision), text.population(decision)])),
        chapters=story(lab, recipe, comparison),
        charts={key: [_chart(*item) for item in drawn.items()] for key, drawn in figures.items()},
        sampler_notes=lab.method_notes(recipe),
        origin=text.origin(decision),
        comparison=comparison,
        readings=comparison and [spread_reading(comparison), half_reading(comparison)],
        evidence=list(_evidence(lab, recipe, decision)),
        statistics=text.statistics_table(decision),
        classes=class_table(decision.test) if is_multiclass else None,
        class_charts=_class_charts(decision) if is_multiclass else [],
        findings=found[:_MOST_FINDINGS],
        more_findings=[finding.title for finding in found[_MOST_FINDINGS:]],
        notes=_data_notes(lab, recipe),
        roles=_roles(dataset),
        split=f"The test rows were split off {lab.splitter(recipe).description}",
        settings=_settings(lab.settled(recipe)),
        versions={"Python": platform.python_version()}
        | {title: version(name) for title, name in _LIBRARIES.items()},
        config=CONFIG,
        style=_asset("report.css"),
        scripts=scripts,
        hashes=" ".join(map(_allowance, scripts)),
    )


def _chart(title: str, drawn: go.Figure, caption: str = "") -> _Chart:
    content = drawn.to_dict()
    for trace in content["data"]:
        if trace.get("type") == "scattergl":
            # SVG prints sharply and needs no graphics card. A point's tag is its row's position.
            trace["type"] = "scatter"
            trace.pop("customdata", None)
    height = content["layout"]["height"]
    return _Chart(title, plotly.io.to_json(content, validate=False), height, caption)


def _tiles(decision: Decision) -> list[tuple[str, str, str]]:
    matrix, sweep = decision.matrix, decision.sweep
    recall = text.share_with_interval(matrix.recall, matrix.recall_interval)
    precision = text.share_with_interval(matrix.precision, matrix.precision_interval)
    return [
        ("Found", f"{matrix.tp:,} of {matrix.positives:,}", f"Recall {recall}"),
        ("False alarms", f"{matrix.fp:,}", f"Precision {precision}"),
        (
            "Average precision",
            figure(sweep.average_precision),
            f"Guessing gets {figure(sweep.prevalence)}",
        ),
        ("ROC AUC", figure(sweep.roc_auc), "Guessing gets 0.5"),
    ]


def _evidence(lab: Lab, recipe: Recipe, decision: Decision) -> Iterator[_Chart]:
    lines = curves.experiment_lines(lab.experiment(replace(recipe, decision=decision.rule)))
    yield _chart("ROC curve", curves.roc(lines, _CHART_HEIGHT), text.roc_reading(decision))
    for title, draw, reading in (
        ("Scores by class", threshold.distributions, text.scores_reading),
        ("What the errors cost", threshold.cost, text.cost_reading),
    ):
        yield _chart(title, draw(decision, _CHART_HEIGHT), reading(decision))
    try:
        calibrated = lab.decision(recipe)
    except RarelabError:  # Too few rare rows for folds, so there are no probabilities to judge.
        return
    yield _chart(
        "Do the probabilities come true?",
        diagnosis.probability_reliability(calibrated, _CHART_HEIGHT),
        f"{text.calibration_reading(calibrated)} {text.brier_reading(calibrated)}",
    )


def _class_charts(decision: Decision) -> list[_Chart]:
    test = decision.test
    drawn = matrices.class_confusion(test.class_matrix, test.dataset)
    return [_chart("Each row called the class with its highest score", drawn, class_reading(test))]


def _data_notes(lab: Lab, recipe: Recipe) -> list[str]:
    """Notes on reading quote cells and whole lines of the file, which must not travel."""
    dataset = lab.dataset(recipe)
    names = (*dataset.roles, *dataset.classes, *lab.table.sheets)
    harmless = [re.escape(spelt) for name in names for spelt in (quoted(name), excerpt(name))]
    words = "|".join(map(re.escape, MISSING))
    # A quotation ends where the sentence goes on, so a cell's own quotation marks stay inside it.
    quotation = r"“.*?”(?=(?:, | and | into | from | to )[“\d]| in row |\)?\.(?: |$)|[,:] [a-z“]|$)"
    pattern = re.compile(rf"({'|'.join(harmless)}|(?i:“(?:{words})”))|{quotation}|“[^”]*”", re.S)
    read = [*lab.table.notes, *dataset.notes]
    return [
        *(pattern.sub(lambda m: m[1] or "“…”", note) for note in read),
        *lab.split_notes(recipe),
    ]


def _roles(dataset: Dataset) -> dict[str, str]:
    def named(names: Sequence[str]) -> str:
        return listed(map(quoted, names), most=_MOST_NAMES)

    by_role = {role: [n for n, r in dataset.roles.items() if r is role] for role in Role}
    return {
        role.capitalize() + ("" if names[0] in (*dataset.X, dataset.target) else ", not used"): (
            named(names)
        )
        for role, names in by_role.items()
        if names
    }


def _settings(recipe: Recipe) -> dict[str, str]:
    shown = titled_settings(recipe, defaults=True)
    return shown | {"Test share": percent(recipe.split.test_share)}


def _allowance(script: str) -> str:
    """The page's security policy lets only these scripts run, and lets nothing be fetched."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _asset(name: str) -> str:
    return files("rarelab.export").joinpath("templates", name).read_text(encoding="utf-8")


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(_asset("report.html"))
