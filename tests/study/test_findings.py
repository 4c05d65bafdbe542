import numpy as np
import pandas as pd
import pytest

from rarelab import Lab, Recipe, findings
from rarelab.study.difficulty import difficulty
from rarelab.study.profile import by_class
from tests.tables import claims

FRAME = claims(2000, 200).drop(columns="customer_id")
RARE = (FRAME["fraud"] == "yes").to_numpy()
NOISE = np.random.default_rng(1).random(2000)


def kinds(frame, recipe=None):
    return [(f.kind, f.column) for f in findings(Lab(frame), recipe or Recipe())]


def test_a_sound_table_has_no_findings():
    assert kinds(FRAME) == []


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("leak", (RARE & (NOISE < 0.2)).astype(int)),
        ("leak", np.where(RARE & (NOISE < 0.2), "chargeback", "none")),
        ("leak", np.where(RARE & (NOISE < 0.2), np.nan, NOISE < 0.5)),
        ("leak", NOISE - RARE),
        ("leak", [f"reason {int(n * 15) + 15 * r}" for n, r in zip(NOISE, RARE, strict=True)]),
        ("mostly_missing", np.where(NOISE < 0.9, np.nan, NOISE)),
        ("barely_varies", (NOISE < 0.004).astype(int)),
        ("infinite", np.where(NOISE < 0.01, np.inf, NOISE)),
    ],
)
def test_a_faulty_column_is_found_and_its_fix_clears_it(kind, values):
    frame = FRAME.assign(extra=values)[["extra", *FRAME.columns]]
    assert kinds(frame) == [(kind, "extra")]
    assert kinds(frame, findings(Lab(frame), Recipe())[0].fix.apply(Recipe())) == []


def test_a_column_filled_only_for_the_rare_class_is_a_leak():
    assert ("leak", "refund") in kinds(FRAME.assign(refund=np.where(RARE, NOISE, np.nan)))


def test_a_telling_value_needs_twenty_rows():
    flag = np.isin(np.arange(2000), np.flatnonzero(RARE)[:19])
    assert ("leak", "flag") not in kinds(FRAME.assign(flag=flag))


def test_duplicates_are_counted_apart_from_conflicts():
    flipped = FRAME[~RARE][-3:].assign(fraud="yes")
    frame = pd.concat([FRAME, FRAME[:7], flipped]).assign(claim_id=lambda f: range(len(f)))
    duplicates, conflicts = findings(Lab(frame), Recipe())
    assert duplicates.title == "7 duplicate rows"
    assert conflicts.detail.startswith("6 rows in 3 sets")
    assert kinds(frame, duplicates.fix.apply(Recipe())) == [("conflicting_labels", "fraud")]


def test_a_repeating_identifier_suggests_a_split_by_it():
    (finding,) = findings(Lab(claims(2000, 200)), Recipe())
    assert finding.fix.apply(Recipe()).split.group == "customer_id"


def test_few_rare_rows_are_called_out():
    assert ("few_rare", "fraud") in kinds(claims(600, 20))


def test_rare_rows_are_typed_by_their_neighbours():
    common = np.arange(100.0)
    rare = [*(1000 + np.arange(6)), 20.51, 20.52, 20.53, 50.51, 50.52, 80.5]
    frame = pd.DataFrame({"x": [*common + 0.01, *rare], "y": [0] * 100 + [1] * 12})
    counts = difficulty(Lab(frame), Recipe()).counts
    assert counts == {"safe": 6, "borderline": 3, "rare": 2, "outlier": 1}


@pytest.mark.parametrize("column", FRAME.columns[:-1])
def test_a_profile_counts_every_row_once(column):
    dataset = Lab(FRAME).dataset(Recipe())
    profile = by_class(dataset, column)
    assert profile.counts.sum(axis=1).tolist() == [1800, 200]
    assert len(set(profile.names)) == profile.counts.shape[1] <= 13
