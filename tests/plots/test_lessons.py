import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from scipy.spatial.distance import pdist

from rarelab.data.dataset import Columns
from rarelab.data.examples import CardFraud, Spiral
from rarelab.plots.lessons import columns as column_plots
from rarelab.plots.lessons import cost as cost_plots
from rarelab.plots.lessons import judging
from rarelab.plots.lessons import smote as smote_plots
from rarelab.plots.lessons import undersampling as under_plots
from rarelab.study.lab import Lab
from rarelab.study.lessons import accuracy, columns, cost, leak, prevalence, smote, undersampling
from rarelab.study.lessons.flat import flattened
from rarelab.study.lessons.material import material_for
from rarelab.study.lessons.undersampling import Rule, Step
from rarelab.study.recipe import Recipe
from tests.tables import claims


def every_view(lab, recipe):
    """The sentence and the figures of each part of each lesson that uses the table."""
    whole, flat = material_for(lab, recipe), material_for(lab, recipe, flattened)
    sticks = accuracy.yardsticks(lab, recipe)
    curves = judging.yardsticks_roc, judging.yardsticks_precision
    yield sticks.counts_reading(0.3), [judging.confusion(sticks.random(0.3), sticks.dataset)]
    yield sticks.curves_reading(0.3), [draw(sticks, 0.3) for draw in curves]
    rarity = prevalence.rarity(whole, 0.001, 0.7)
    panels = judging.rarity_roc, judging.rarity_precision, judging.hundred_flagged
    yield rarity.reading, [draw(rarity) for draw in panels]
    for rule in Rule:
        thinning = undersampling.thinning(flat, rule)
        for number, step in enumerate(undersampling.steps_of(rule)):
            place, panels = thinning.example(number), (under_plots.overview, under_plots.close_up)
            figures = [draw(thinning, step, place) for draw in panels]
            yield thinning.reading(step, place), [*figures, under_plots.scores(thinning)]
    for step in smote.Step:
        birth, panels = (
            smote.birth(flat, 20),
            (smote_plots.birth_overview, smote_plots.birth_close_up),
        )
        yield birth.reading(step), [draw(birth, step) for draw in panels]
    segment, box = smote.brood(flat, 15), smote.brood(flat, 15, "box")
    figures = [smote_plots.brood(segment, False), smote_plots.brood(box, True)]
    yield smote.gap_reading(segment, box), figures
    for each in (0, 5):
        trees = smote.memorising(flat, each)
        yield trees.reading, [smote_plots.fences(trees.copied)]
    scaling = columns.scaling(flat, 1000, 20)
    yield scaling.reading, [column_plots.reach(scaling, scaling.raw)]
    pair = columns.pair(material_for(lab, recipe, columns.mixed, CardFraud), 20, True)
    yield f"{pair.reading} {pair.leader(pair.gower)}", [column_plots.terms(pair, pair.gower, "")]
    rounding = columns.rounding(material_for(lab, recipe, columns.counted, CardFraud), 15)
    yield rounding.reading, [column_plots.finished(rounding, rounding.exact)]
    for towards in (0, 1):
        padding = leak.padding(whole, towards)
        yield (
            padding.reading,
            [*judging.padded_matrices(padding), judging.padded_precision(padding)],
        )
        weighting = cost.weighting(whole, towards)
        yield weighting.reading, [cost_plots.scores(weighting), cost_plots.trade(weighting)]
    boosted, panels = cost.boosted(flat), (cost_plots.round_weights, cost_plots.progress)
    yield boosted.reading(cost.ROUNDS), [draw(boosted, cost.ROUNDS) for draw in panels]


def table(rare=40, rows=400, apart=1.5):
    rng = np.random.default_rng(0)
    is_rare = rng.permutation(rows) < rare
    return pd.DataFrame(
        {
            "<b>a</b>": rng.normal(apart * is_rare),
            "<b>b</b>": rng.normal(apart * is_rare).round(1),
            "<b>c</b>": rng.poisson(1 + is_rare),
            "<b>d</b>": rng.choice(["<b>level1", "<b>level2", "<b>level3"], rows),
            "class": np.where(is_rare, "<b>yes", "<b>no"),
        }
    )


def with_gaps(frame):
    holes = np.random.default_rng(1).random(frame.shape) < 0.12
    return frame.mask(holes & (frame.columns != "class"))


TABLES = {
    "gaps everywhere": with_gaps(table()),
    "dates and identifiers": claims().rename(columns={"fraud": "class"}),
    "all categories": table().round().map(lambda cell: f"v{cell}"),
    "one column": table().iloc[:, [0, -1]],
    "several classes": table().assign(**{"class": np.repeat(list("abcd"), [250, 108, 40, 2])}),
    "ten rare rows": table(rare=10),
    "one rare row": table(rare=1),
    "nearly even": table(rare=178),
    "far apart": table(apart=50),
    "infinite": table().replace({"<b>b</b>": {0.5: np.inf}}),
}


@pytest.mark.parametrize("name", TABLES)
def test_every_lesson_has_something_to_say_on_any_table(name):
    for reading, figures in every_view(Lab(TABLES[name]), Recipe(Columns("class"))):
        assert reading.endswith(".")
        assert not {"nan", "inf", "undefined"} & set(reading.replace(".", " ").split())
        assert all(figure.data for figure in figures)


def test_figures_are_valid_and_keep_names_as_text():
    noise = leak.noise(0.1, 1)
    figures = [judging.noise_rows(noise), judging.noise_roc(noise)]
    figures += [f for _, some in every_view(Lab(table()), Recipe(Columns("class"))) for f in some]
    text = "".join(repr(go.Figure(figure.to_dict()).to_dict()) for figure in figures)
    for name in ("a</b>", "c</b>", "d</b>", "level"):
        assert f"<b>{name}" not in text
        assert f"&lt;b&gt;{name[0]}" in text
    # Class labels can be any length, so figures say "rare" and "common" instead.
    assert not re.search(r"b(>|&gt;)(yes|no)", text)


@pytest.fixture(scope="module")
def spiral():
    return material_for(Lab(Spiral().table()), Recipe(), flattened)


def test_every_figure_of_a_leak_is_labelled(spiral):
    noise, padding = leak.noise(0.1, 1), leak.padding(spiral, 1)
    honest, padded = judging.padded_matrices(padding)
    leaks = [judging.noise_rows(noise), judging.noise_roc(noise), judging.padded_precision(padding)]
    for figure in [*leaks, padded]:
        assert any("LEAK" in label["text"] for label in figure.to_dict()["layout"]["annotations"])
    assert "LEAK" not in repr(honest.to_dict())


@pytest.mark.parametrize("rule", Rule)
def test_the_distances_written_in_are_those_of_the_lines_drawn(spiral, rule):
    thinning = undersampling.thinning(spiral, rule)
    figure = go.Figure(under_plots.close_up(thinning, Step.MEASURE, thinning.example(1)))
    lines = next(trace for trace in figure.data if trace.mode == "lines")
    ends = np.column_stack([lines.x, lines.y]) / spiral.rows.X.std(ddof=0).to_numpy()
    lengths = np.linalg.norm(ends[0::3] - ends[1::3], axis=1)
    assert [label.text for label in figure.layout.annotations] == [f"{n:.2f}" for n in lengths]
    assert figure.layout.yaxis.scaleratio == pytest.approx(
        spiral.rows.X["x"].std() / spiral.rows.X["y"].std()
    )


def test_a_plane_to_scale_keeps_its_ranges_when_it_is_resized(spiral):
    layout = go.Figure(smote_plots.brood(smote.brood(spiral), False)).layout
    assert layout.xaxis.constrain == layout.yaxis.constrain == "domain"


def test_a_hundred_flagged_cases_show_the_precision(spiral):
    rarity = prevalence.rarity(spiral, 0.01, 0.7)
    found, false = judging.hundred_flagged(rarity).data
    assert len(found.x) == round(100 * rarity.matrix.precision) == 100 - len(false.x)


@pytest.mark.parametrize("number", range(1, 21))
def test_a_distance_written_in_hides_no_other_and_not_the_row(spiral, number):
    birth = smote.birth(spiral, number)
    figure = go.Figure(smote_plots.birth_close_up(birth, smote.Step.NEIGHBOURS))
    labels, flat = figure.layout.annotations, birth.flat
    assert [label.text for label in labels] == [f"{n:.2f}" for n in birth.distances]
    weights = flat.space.distance.weights
    span = (np.ptp(flat.points[[birth.source, *birth.neighbours]], axis=0) * weights).max()
    at = np.vstack(
        [flat.points[birth.source], [(t.ax, t.ay) if t.showarrow else (t.x, t.y) for t in labels]]
    )
    assert pdist(at * weights / span / [0.13, 0.09], "chebyshev").min() > 1


def test_boosting_speaks_of_orange_ground_only_when_there_is_some():
    flat = material_for(
        Lab(table(rare=40, rows=3000, apart=0)), Recipe(Columns("class")), flattened
    )
    boosted = cost.boosted(flat)
    for number in range(1, cost.ROUNDS + 1):
        ground = cost_plots.round_weights(boosted, number).data[0]
        assert ("orange" in boosted.weights_reading(number)) == bool(np.any(ground["z"]))
