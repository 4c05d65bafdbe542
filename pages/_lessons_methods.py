"""The lessons on how methods work: under-sampling, SMOTE, distances, and weights."""

from pages._lesson import Lesson, Panel
from rarelab.data.examples import CardFraud
from rarelab.plots.lessons import columns as column_plots
from rarelab.plots.lessons import cost as cost_plots
from rarelab.plots.lessons import smote as smote_plots
from rarelab.plots.lessons import undersampling as under_plots
from rarelab.study.lessons import columns, cost, smote, undersampling
from rarelab.study.lessons.flat import flattened
from rarelab.study.lessons.undersampling import K, Rule, Step
from rarelab.wording import quoted

_RULES = {
    Rule.NEARMISS_1: f"NearMiss-1 measures each common row’s mean distance to its {K} nearest "
    "rare rows, and keeps the closest until the classes are level. What survives huddles round "
    "the rare rows, and the ordinary cases are gone.",
    Rule.NEARMISS_2: f"NearMiss-2 measures each common row’s mean distance to its {K} farthest "
    "rare rows, and keeps the closest. That favours the middle of the rare class as a whole, "
    "whether or not any rare row is there.",
    Rule.NEARMISS_3: f"NearMiss-3 first lets each rare row shortlist its {K} nearest common rows. "
    f"Of those it keeps the ones farthest from their {K} nearest rare rows, aiming at a loose "
    "ring round the rare class.",
    Rule.ENN: f"Edited nearest neighbours asks each common row’s {K} nearest rows to vote, and "
    "removes it if most are rare. It takes such a row for noise, though it may be a true and "
    "useful exception.",
}


def undersampling_lesson(lesson: Lesson) -> None:
    lesson.ask("What does under-sampling throw away?")
    rule = lesson.part(list(Rule))
    lesson.tell(_RULES[rule])
    step = lesson.steps(
        "stage" if rule is Rule.NEARMISS_3 else "step", undersampling.steps_of(rule)
    )
    is_close = step in (Step.SHORTLIST, Step.MEASURE)
    number = lesson.slider("Example", "row", 1, undersampling.EXAMPLES, 1, disabled=not is_close)
    thinning = lesson.compute(undersampling.thinning, lesson.material(flattened), rule)
    place = thinning.example(number)
    titles = {
        Step.SHORTLIST: "Each rare row names its candidates",
        Step.MEASURE: "One common row is measured",
        Step.SCORE: "Every candidate gets a score",
        Step.CUT: "What is left",
    }
    lesson.show(
        Panel(titles[step], under_plots.overview(thinning, step, place)),
        Panel("Close up, with distances", under_plots.close_up(thinning, step, place))
        if is_close
        else Panel("Where the cut falls", under_plots.scores(thinning)),
    )
    lesson.conclude(thinning.reading(step, place))


def smote_lesson(lesson: Lesson) -> None:
    lesson.ask("How does SMOTE make a row?")
    parts = {"One new row": _birth, "Segment or box": _gaps, "Plain copies": _copies}
    parts[lesson.part(list(parts))](lesson)


def _birth(lesson: Lesson) -> None:
    lesson.tell(
        f"SMOTE takes a rare row, finds its k nearest rare neighbours (here {smote.K}), draws one "
        "of them, and puts a new row a random part of the way there. It assumes that whatever "
        "lies between two rare rows is rare too. Step through it, then try another row."
    )
    step = lesson.steps("step", list(smote.Step))
    number = lesson.slider("Example", "row", 1, 20, 1)
    birth = lesson.compute(smote.birth, lesson.material(flattened), number)
    lesson.show(
        Panel("Among all the rows", smote_plots.birth_overview(birth, step)),
        Panel("Close up", smote_plots.birth_close_up(birth, step)),
    )
    lesson.conclude(birth.reading(step))


def _gaps(lesson: Lesson) -> None:
    lesson.tell(
        "One gap for the whole row puts it on the segment between its parents. A fresh gap for "
        "each column puts it anywhere in the box that they span. Both go by the name of SMOTE, "
        "and Rarelab offers both. Raise k, and new rows bridge ever wider spaces."
    )
    k = lesson.slider("Neighbours (k)", "k", 1, 15, smote.K)
    material = lesson.material(flattened)
    segment, box = (lesson.compute(smote.brood, material, k, gap) for gap in ("segment", "box"))
    lesson.show(
        Panel("Segment: one gap per row", smote_plots.brood(segment, False), segment.reading),
        Panel("Box: one gap per column", smote_plots.brood(box, True), box.reading),
    )
    lesson.conclude(smote.gap_reading(segment, box))


def _copies(lesson: Lesson) -> None:
    lesson.tell(
        "Why not simply repeat the rare rows? A pile of copies on one spot is worth a fence of "
        "its own, so a decision tree learns where those very rows are. SMOTE spreads the pile "
        "out, and often pays in false alarms. Orange ground is where the tree flags a row."
    )
    each = lesson.stops("New rows from each rare row", "copies", (0, 1, 2, 5, 10, 20, 50), 20)
    trees = lesson.compute(smote.memorising, lesson.material(flattened, scored=True), each)
    lesson.show(
        Panel("Plain copies", smote_plots.fences(trees.copied), trees.copied.reading),
        Panel("SMOTE", smote_plots.fences(trees.synthetic), trees.synthetic.reading),
    )
    lesson.conclude(trees.reading)


def columns_lesson(lesson: Lesson) -> None:
    lesson.ask("What do scale, categories and whole numbers do to neighbours?")
    parts = {"Scale": _scale, "Categories": _categories, "Whole numbers": _whole_numbers}
    parts[lesson.part(list(parts))](lesson)


def _scale(lesson: Lesson) -> None:
    lesson.tell(
        "Distance adds up differences, so the column with the biggest numbers decides who is "
        "near. Record metres as centimetres, and the same rows get other neighbours. Rarelab "
        f"standardises first. The shading just reaches the {columns.K} nearest rare rows."
    )
    factors = (0.001, 0.01, 0.1, 1, 10, 100, 1000)
    factor = lesson.stops("Multiply the vertical column by", "units", factors, 100, "{:g}".format)
    number = lesson.slider("Example", "row", 1, 20, 1)
    scaling = lesson.compute(columns.scaling, lesson.material(flattened), factor, number)
    vertical = quoted(scaling.flat.plane.y.title)
    lesson.show(
        Panel(
            f"Raw distance, with {vertical} × {factor:g}", column_plots.reach(scaling, scaling.raw)
        ),
        Panel("Standardised distance", column_plots.reach(scaling, scaling.scaled)),
    )
    lesson.conclude(scaling.reading)


def _categories(lesson: Lesson) -> None:
    lesson.tell(
        "One-hot coding makes a column of 0s and 1s for each category. Standardise those, and an "
        "unusual category can outweigh all else. Gower, which Rarelab uses, scores each column "
        "from 0 to 1 and skips gaps, but counts any mismatch as a number’s whole range."
    )
    number = lesson.slider("Pair of rare rows", "pair", 1, 20, 1)
    scaled = lesson.toggle("Standardise the one-hot columns", "dummies")
    pair = lesson.compute(columns.pair, lesson.material(columns.mixed, CardFraud), number, scaled)
    one_hot = column_plots.terms(pair, pair.one_hot, "Squared difference")
    gower = column_plots.terms(pair, pair.gower, "Difference, from 0 to 1", 1)
    lesson.show(
        Panel("One-hot, then Euclidean", one_hot, pair.leader(pair.one_hot)),
        Panel("Gower", gower, pair.leader(pair.gower)),
    )
    lesson.conclude(pair.reading)


def _whole_numbers(lesson: Lesson) -> None:
    lesson.tell(
        "Between neighbours with 1 and 2 children lies a row with 1.4. A model can spot such rows "
        "by their fractions alone. A careless cast to integers cuts off the decimals, which "
        "turns 1.9 into 1. Rarelab rounds, to a value that the column really holds."
    )
    k = lesson.slider("Neighbours (k)", "k", 1, 15, columns.K)
    rounding = lesson.compute(columns.rounding, lesson.material(columns.counted, CardFraud), k)
    ways = {
        "Fractions kept": rounding.exact,
        "Decimals cut off": rounding.truncated,
        "Rounded": rounding.rounded,
    }
    lesson.show(
        *(
            Panel(way, column_plots.finished(rounding, values), f"The mean is {values.mean():.2f}.")
            for way, values in ways.items()
        )
    )
    lesson.conclude(rounding.reading)


def cost_lesson(lesson: Lesson) -> None:
    lesson.ask("Why not change the cost instead?")
    parts = {"Class weights": _weights, "Boosting": _boosting}
    parts[lesson.part(list(parts))](lesson)


def _weights(lesson: Lesson) -> None:
    lesson.tell(
        "Class weights make a miss cost more than a false alarm, with no row invented or lost. At "
        "full balance the two classes weigh the same. Scores rise and stop being probabilities, "
        "and more rows are flagged. A lower threshold flags more too, so that is the rival to beat."
    )
    towards = lesson.share("Weights, towards balance", "balance", 0, 100, 100, 10)
    weighting = lesson.compute(cost.weighting, lesson.material(scored=True), towards)
    lesson.show(
        Panel("Where the scores go", cost_plots.scores(weighting), weighting.scores_reading),
        Panel("What that buys", cost_plots.trade(weighting), weighting.curve_reading),
    )
    lesson.conclude(weighting.reading)


def _boosting(lesson: Lesson) -> None:
    lesson.tell(
        "Boosting sets the costs itself, row by row. AdaBoost fits a small tree, adds weight to "
        "the rows that it got wrong, fits another, and lets them all vote. Rare rows gain weight "
        "because they are the ones missed. So does any row with a wrong label."
    )
    number = lesson.slider("Round", "round", 1, cost.ROUNDS, 2)
    boosted = lesson.compute(cost.boosted, lesson.material(flattened, scored=True))
    lesson.show(
        Panel(
            f"The weights in round {boosted.reached(number)}",
            cost_plots.round_weights(boosted, number),
            boosted.weights_reading(number),
        ),
        Panel(
            "Round by round",
            cost_plots.progress(boosted, number),
            "Training and test are average precision. Only the test line counts.",
        ),
    )
    lesson.conclude(boosted.reading(number))
