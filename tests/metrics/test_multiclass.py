import math

import numpy as np
import pytest
from sklearn import metrics

from rarelab.errors import RarelabError
from rarelab.metrics import ClassMatrix, ClassSweeps, ConfusionMatrix


@pytest.mark.parametrize("classes", [3, 20])
def test_figures_match_scikit_learn(classes):
    rng = np.random.default_rng(0)
    true = rng.integers(classes, size=600, dtype=np.int8)
    one_hot = np.eye(classes)[true]
    scores = (rng.random(one_hot.shape) + 0.3 * one_hot).round(1)
    predicted = scores.argmax(axis=1).astype(np.int8)

    matrix = ClassMatrix(true, predicted, classes)
    assert np.array_equal(matrix.counts, metrics.confusion_matrix(true, predicted))
    assert matrix.per_class == [
        ConfusionMatrix(*cells.ravel())
        for cells in metrics.multilabel_confusion_matrix(true, predicted)
    ]
    assert matrix.accuracy == pytest.approx(np.mean(true == predicted))
    assert (matrix.macro_precision, matrix.macro_recall, matrix.macro_f1) == pytest.approx(
        metrics.precision_recall_fscore_support(true, predicted, average="macro")[:3]
    )
    sweeps = ClassSweeps(true, scores)
    assert sweeps.macro_roc_auc == pytest.approx(metrics.roc_auc_score(one_hot, scores))
    assert sweeps.macro_average_precision == pytest.approx(
        metrics.average_precision_score(one_hot, scores)
    )


def test_a_class_with_no_rows_is_skipped():
    true = [0, 2, 2]
    assert ClassMatrix(true, [0, 2, 1], 3).macro_recall == 0.75
    sweeps = ClassSweeps(true, np.eye(3)[true])
    assert list(sweeps.sweeps) == [0, 2]
    assert sweeps.macro_roc_auc == sweeps.macro_average_precision == 1


def test_ignoring_a_class_does_not_flatter():
    matrix = ClassMatrix([0, 0, 1, 2], [0, 0, 1, 0], 3)
    assert math.isnan(matrix.macro_precision)
    assert matrix.macro_f1 == pytest.approx((0.8 + 1 + 0) / 3)


@pytest.mark.parametrize(
    ("predicted", "cause"), [([0, 3], "from 0 to 2"), ([0, -1], "from 0 to 2"), ([0], "2 true")]
)
def test_bad_codes_are_refused(predicted, cause):
    with pytest.raises(RarelabError, match=cause):
        ClassMatrix([0, 1], predicted, 3)
