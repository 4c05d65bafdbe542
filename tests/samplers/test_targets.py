from collections import Counter

import numpy as np
import pandas as pd
import pytest

from rarelab import METHODS, SMOTE, Choice, Family, Lab, RandomUnderSampler, RarelabError, Recipe
from rarelab.study import lab as lab_module

Y = np.repeat(["a, b", "mid", "Rare"], [200, 60, 20])
X = np.random.default_rng(0).normal(size=(len(Y), 3))
SIZED = [m for m in METHODS.values() if "targets" in m.params and m.family is not Family.COMBINED]


@pytest.mark.parametrize("method", SIZED, ids=lambda method: method.name)
def test_named_classes_reach_their_targets_and_the_rest_stay(method):
    targets = {"Rare": 77} if method.family is Family.OVER else {"a, b": 25, "mid": 21}
    text = ", ".join(f"{name.lower()} = {rows}" for name, rows in targets.items())
    for given in (targets, text):
        _, y = method.build({"targets": given}, 0).fit_resample(X, Y)
        assert Counter(y) == {**Counter(Y), **targets}


def test_numbers_name_their_classes_and_a_met_target_changes_nothing():
    codes = np.unique(Y, return_inverse=True)[1].astype(float)
    assert Counter(SMOTE(targets={0: 30}).fit_resample(X, codes)[1])[0] == 30
    sampler = RandomUnderSampler(targets={"mid": 500, "Rare": 5}).fit(X, Y)
    assert len(sampler.result_.y) == len(Y)
    assert "never cut" in sampler.result_.notes[0]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"targets": "mid"}, "whole number of rows"),
        ({"targets": "mid=3.5"}, "whole number of rows"),
        ({"targets": {"mid": 0}}, "whole number of rows"),
        ({"targets": 5}, "targets must be"),
        ({"targets": {"mod": 90}}, "no class “mod”. Did you mean “mid”"),
        ({"targets": {"mid": 90}, "ratio": 2}, "ratio and targets both"),
        ({"targets": {"mid": 10**9}}, "Lower targets"),
    ],
)
def test_faulty_targets_name_the_cause(values, cause):
    with pytest.raises(RarelabError, match=cause):
        SMOTE(**values).fit_resample(X, Y)


def test_folds_get_the_class_shares_of_the_final_fit(monkeypatch):
    shares, train = [], lab_module.train

    def spy(model, sample):
        shares.append((sample.y == "Rare").mean())
        return train(model, sample)

    monkeypatch.setattr(lab_module, "train", spy)
    recipe = Recipe(method=Choice("smote", targets={"Rare": 150}), model="logistic")
    Lab(pd.DataFrame(X).assign(label=Y)).decision(recipe)
    assert shares == pytest.approx([150 / (150 + 208)] * 6, abs=0.005)
