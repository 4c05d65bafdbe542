import pytest
from sklearn.base import clone

from rarelab.errors import RarelabError
from rarelab.samplers import METHODS, Family, method_named


def test_the_common_methods_come_first_and_every_family_is_used():
    assert list(METHODS)[:3] == ["none", "class-weight", "smote"]
    assert {method.family for method in METHODS.values()} == set(Family)
    assert all(family.help for family in Family)


def test_defaults_and_both_ends_of_every_slider_are_valid(method):
    for name, param in method.params.items():
        assert param.name == name
        for value in (param.default, *param.choices, *(param.slider or ())[:2]):
            values = clone(method.build({name: value}, 3)).get_params()
            assert values["random_state"] == 3
            assert value in values.values()


def test_a_method_takes_only_the_parameters_that_apply():
    assert "candidates" in METHODS["nearmiss-3"].params
    with pytest.raises(RarelabError, match="no parameter candidates"):
        METHODS["nearmiss-1"].build({"candidates": 4}, 0)
    with pytest.raises(RarelabError, match="only one"):
        METHODS["smote"].build({"ratio": 2, "perc_over": 100}, 0)


def test_a_joined_name_prefixes_the_second_methods_parameters():
    chain = method_named("smote+nearmiss-2").build({"k": 7, "ratio": 4, "then_k": 2}, 0)
    assert (chain.first.k, chain.first.ratio) == (7, 4)
    assert (chain.second.version, chain.second.k, chain.second.ratio) == (2, 2, None)


@pytest.mark.parametrize(
    ("name", "message"),
    [("smoat", "Did you mean smote"), ("smote+", "no method “”"), ("enn+enn+enn", "most is two")],
)
def test_an_unknown_name_is_explained(name, message):
    with pytest.raises(RarelabError, match=message):
        method_named(name)
