import json

import numpy as np
import plotly.graph_objects as go
import pytest

from rarelab import METHODS, Columns, Lab, Recipe
from rarelab.data.examples import Shapes
from rarelab.plots import curves, data, matrices, scatter
from rarelab.plots.regression import target_distribution
from rarelab.plots.style import METHOD
from rarelab.study.difficulty import difficulty
from rarelab.study.plane import projection, surface, two_columns
from rarelab.study.profile import by_class
from tests.tables import AWKWARD, awkward, claims


def playground_figures(lab, recipe):
    change, rows, scored = lab.change(recipe), lab.training(recipe), lab.scored(recipe)
    dataset, names = change.dataset, list(rows.X.columns)
    for plane in (projection(rows), *(two_columns(rows, names[0], name) for name in names)):
        yield scatter.draw(scatter.before(change, plane), plane)
        for pick in change.picks()[:1]:
            marks = scatter.marks(change.story(pick), change, plane)
            yield scatter.draw(scatter.after(change, plane), plane, marks=marks)
    lines = [curves.Line("Method", scored.sweep, METHOD, 0.5), *curves.class_lines(scored)]
    yield from (curves.roc(lines), curves.precision_recall(lines))
    yield matrices.confusion(scored.sweep.at(0.5), dataset)
    yield matrices.class_confusion(scored.class_matrix, dataset)
    yield from (data.class_sizes(dataset), data.hardness(difficulty(lab, recipe)))
    yield from (data.column_by_class(by_class(dataset, name)) for name in names)


@pytest.mark.parametrize("method", ["smote-enn", "random-over", "nearmiss-1"])
def test_figures_are_valid_and_keep_users_text_as_text(method):
    recipe = Recipe(Columns(AWKWARD[3]), method, "logistic")
    for figure in playground_figures(Lab(awkward()), recipe):
        text = json.dumps(json.loads(go.Figure(figure.to_dict()).to_json()))
        assert "<b>bold" not in text
        assert "$a$" not in text


def test_dates_gaps_and_numeric_targets_can_be_drawn():
    lab, recipe = Lab(claims()), Recipe(Columns("amount", rare_above=135.0), "smote", "logistic")
    sizes = target_distribution(lab.dataset(recipe), recipe.columns.rare_range)
    assert all(go.Figure(f.to_dict()).data for f in (*playground_figures(lab, recipe), sizes))


def test_a_numeric_target_is_drawn_without_its_infinite_values():
    frame, recipe = claims(), Recipe(Columns("amount", rare_above=135.0))
    frame.loc[0, "amount"] = float("inf")
    dataset = Lab(frame).dataset(recipe)
    bars = target_distribution(dataset, recipe.columns.rare_range).data
    assert sum(sum(side["y"]) for side in bars) == len(dataset.y) - 1


@pytest.mark.parametrize("method", METHODS)
def test_every_point_drawn_has_a_story_that_marks_it(method):
    lab, recipe = Lab(Shapes(rows=500, imbalance=9).table()), Recipe(method=method)
    change = lab.change(recipe)
    plane = two_columns(lab.training(recipe), "x", "y")
    for trace in scatter.after(change, plane).traces:
        story = change.story(scatter.picked({"customdata": trace["customdata"][-1]}))
        star = scatter.marks(story, change, plane)[-1]
        assert (star["x"][0], star["y"][0]) == (trace["x"][-1], trace["y"][-1])
        assert story.text
        assert ("removed" in trace["name"]) == story.pick.removed


def test_a_large_table_draws_its_majority_as_a_density_and_says_so():
    lab, recipe = Lab(Shapes(rows=20_000).table()), Recipe(method="smote")
    plane = two_columns(lab.training(recipe), "x", "y")
    drawn = scatter.after(lab.change(recipe), plane)
    assert drawn.traces[0]["type"] == "heatmap"
    assert sum(len(trace["x"]) for trace in drawn.traces) < 2 * scatter.MOST_POINTS
    assert "density" in drawn.note
    assert "Shown at random" in drawn.note


def test_the_surface_is_the_right_way_up():
    frame = Shapes(shape="blobs").table().frame.assign(y=lambda f: -f["y"])
    lab, recipe = Lab(frame), Recipe(model="logistic")
    plane = two_columns(lab.training(recipe), "x", "y")
    scores = surface(lab.model(recipe), plane, 2, lab.dataset(recipe).positive_code)
    assert np.unravel_index(scores.argmax(), scores.shape) == (0, len(scores) - 1)
