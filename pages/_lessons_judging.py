"""The lessons on judging a model: accuracy, the two curves, and the leak."""

from pages import _state
from pages._lesson import Lesson, Panel
from rarelab.plots.lessons import judging as plots
from rarelab.study.lessons import accuracy, leak, prevalence
from rarelab.study.lessons.material import THRESHOLD
from rarelab.wording import percent

_PREVALENCES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)


def accuracy_lesson(lesson: Lesson) -> None:
    sticks = accuracy.yardsticks(*_state.current())
    lesson.cite(sticks.note)
    lesson.ask(sticks.question)
    parts = {"In counts": _counts, "On the two curves": _curves}
    show = parts[lesson.part(list(parts))]
    lesson.tell(
        "Accuracy counts every row alike, so the common class decides it. Here are three "
        "classifiers with no model inside: one never flags a row, one flags at random, and one "
        "knows the answers. A useful measure puts the first two far from the third."
    )
    show(lesson, sticks, lesson.share("Share flagged at random", "share", 1, 100, 30, 1))


def _counts(lesson: Lesson, sticks: accuracy.Yardsticks, share: float) -> None:
    tables = {
        "Always negative": sticks.never,
        "Random, on average": sticks.random(share),
        "Perfect": sticks.perfect,
    }
    lesson.show(
        *(
            Panel(
                f"{name}: {percent(matrix.accuracy)} accurate",
                plots.confusion(matrix, sticks.dataset),
            )
            for name, matrix in tables.items()
        )
    )
    lesson.conclude(sticks.counts_reading(share))


def _curves(lesson: Lesson, sticks: accuracy.Yardsticks, share: float) -> None:
    lesson.show(
        Panel("Their places on the ROC curve", plots.yardsticks_roc(sticks, share)),
        Panel("On the precision-recall curve", plots.yardsticks_precision(sticks, share)),
    )
    lesson.conclude(sticks.curves_reading(share))


def prevalence_lesson(lesson: Lesson) -> None:
    lesson.ask("Why does ROC look fine when precision-recall does not?")
    lesson.tell(
        "ROC asks one question of each class: how much of it was flagged? The size of the classes "
        "never enters. Precision asks how many of the flagged cases are rare, and a small share "
        "of a huge common class can swamp them. Below is one boosted model, scored on rows that it "
        "never saw. The model stays as it is, and only the population changes."
    )
    share = lesson.stops("Prevalence", "prevalence", _PREVALENCES, 0.01, percent)
    recall = lesson.share("Recall to reach", "recall", 10, 100, 70, 5)
    rarity = lesson.compute(prevalence.rarity, lesson.material(scored=True), share, recall)
    lesson.show(
        Panel("ROC stays put", plots.rarity_roc(rarity), rarity.roc_reading),
        Panel("Precision moves", plots.rarity_precision(rarity), rarity.precision_reading),
        Panel(
            "Of 100 flagged cases",
            plots.hundred_flagged(rarity),
            f"Precision at the dot is {percent(rarity.matrix.precision)}.",
        ),
    )
    lesson.conclude(rarity.reading)


def leak_lesson(lesson: Lesson) -> None:
    lesson.ask("Why resample only after the split?")
    parts = {"Pure noise": _noise, "Resampled test rows": _padding}
    lesson.label_leak()
    parts[lesson.part(list(parts))](lesson)


def _noise(lesson: Lesson) -> None:
    lesson.tell(
        "A synthetic row is a blend of two real ones. Make such rows before the split, and the "
        "test rows have parents and siblings among the training rows: the model is examined on "
        "what it has already seen. This lesson is the only place where Rarelab does so."
    )
    share = lesson.stops("Share of rare labels", "share", (0.02, 0.05, 0.1, 0.2, 0.4), 0.1, percent)
    noise = lesson.compute(leak.noise, share, lesson.slider("Draw of noise", "draw", 1, 10, 1))
    lesson.cite(noise.note)
    lesson.show(
        Panel("Which rows is the model tested on?", plots.noise_rows(noise), noise.rows_reading),
        Panel("What does ROC report?", plots.noise_roc(noise), noise.curve_reading),
    )
    lesson.conclude(noise.reading)


def _padding(lesson: Lesson) -> None:
    lesson.tell(
        "Splitting first is not enough if the test rows are then balanced too. Each copy of a "
        "rare row that was found counts as another success, while the false alarms stay as they "
        "were. Below is one boosted model, trained with SMOTE and judged twice at a threshold of "
        f"{THRESHOLD}."
    )
    towards = lesson.share("Test rows, towards balance", "balance", 0, 100, 100, 5)
    padding = lesson.compute(leak.padding, lesson.material(scored=True), towards)
    honest, leaked = (
        f"Precision {percent(matrix.precision)}, recall {percent(matrix.recall)}."
        for matrix in (padding.honest.at(THRESHOLD), padding.leaked.at(THRESHOLD))
    )
    real, padded = plots.padded_matrices(padding)
    lesson.show(
        Panel("Real test rows", real, honest),
        Panel("Leak: resampled test rows", padded, leaked),
        Panel("Precision-recall", plots.padded_precision(padding), "Dots mark the threshold."),
    )
    lesson.conclude(padding.reading)
