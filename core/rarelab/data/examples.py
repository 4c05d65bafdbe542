"""Tables to play with, generated from a seed or shipped with scikit-learn."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from rarelab.arrays import Floats
from rarelab.data.reading import Table
from rarelab.params import Param, check_params, declare


@dataclass(frozen=True)
class Example(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    model: ClassVar[str] = "boosting"
    """The model that the dashboard starts with."""
    seed: ClassVar[int] = 0

    def table(self, seed: int | None = None) -> Table:
        check_params(self)
        rng = np.random.default_rng(self.seed if seed is None else seed)
        frame = self._frame(rng)
        return Table(frame, self.title, declared_target=frame.columns[-1])

    @abstractmethod
    def _frame(self, rng: np.random.Generator) -> pd.DataFrame:
        """The rows, with the target last."""


def _plane(common: Floats, rare: Floats, rng: np.random.Generator) -> pd.DataFrame:
    frame = pd.DataFrame(np.vstack([common, rare]), columns=["x", "y"])
    frame["class"] = np.repeat(["common", "rare"], [len(common), len(rare)])
    return frame.take(rng.permutation(len(frame))).reset_index(drop=True)


@dataclass(frozen=True)
class Spiral(Example):
    name = "spiral"
    title = "Spiral"
    summary = "Two interleaved arms, with 2,450 rows on one and 50 on the other."
    model = "forest"
    seed = 9  # The draw whose results lie nearest the mean over seeds.

    def _frame(self, rng: np.random.Generator) -> pd.DataFrame:
        def arm(rows: int, sign: int) -> Floats:
            t = rng.random(rows)
            angle, radius = 2.5 * np.pi * (1 + t), 7 * (1 - t / 1.2)
            points = sign * np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])
            return points + rng.normal(2.5, np.sqrt(0.4), (rows, 2))

        return _plane(arm(2450, 1), arm(50, -1), rng)


@dataclass(frozen=True)
class Shapes(Example):
    name = "shapes"
    title = "Shapes"
    summary = "Two columns, with the size, imbalance and overlap in your hands."
    model = "forest"

    shape: str = declare(
        "moons",
        Param("Shape", "How the classes lie.", str, choices=("moons", "blobs", "ring", "islands")),
    )
    rows: int = declare(
        2000, Param("Rows", "Rows in all.", int, 500, 1_000_000, slider=(500, 50_000, 500))
    )
    imbalance: int = declare(
        20, Param("Imbalance", "Common rows per rare row.", int, 1, 10_000, slider=(1, 100, 1))
    )
    overlap: float = declare(
        0.4, Param("Overlap", "How far the classes blur together.", float, 0, 1, (0, 1, 0.05))
    )

    def _frame(self, rng: np.random.Generator) -> pd.DataFrame:
        rare = max(1, round(self.rows / (self.imbalance + 1)))
        blur = 0.05 + 0.45 * self.overlap
        common_points, rare_points = (
            self._points(rows, is_rare, rng) + rng.normal(0, blur, (rows, 2))
            for rows, is_rare in ((self.rows - rare, False), (rare, True))
        )
        return _plane(common_points, rare_points, rng)

    def _points(self, rows: int, is_rare: bool, rng: np.random.Generator) -> Floats:
        angle = rng.uniform(0, np.pi if self.shape == "moons" else 2 * np.pi, rows)
        circle: Floats = np.column_stack([np.cos(angle), np.sin(angle)])
        disc: Floats = circle * np.sqrt(rng.random((rows, 1)))
        if self.shape == "moons":
            return np.array([1, 0.5]) - circle if is_rare else circle
        if self.shape == "ring":
            return 0.3 * disc if is_rare else circle + 0.2 * disc
        if self.shape == "blobs":
            return 0.3 * disc + 0.85 if is_rare else 0.7 * disc
        islands = np.array([[1.3, 0.4], [-0.9, 1.0], [-0.3, -1.3]])
        return rng.choice(islands, rows, p=[0.6, 0.3, 0.1]) + 0.1 * disc if is_rare else disc


@dataclass(frozen=True)
class CardFraud(Example):
    name = "fraud"
    title = "Card fraud"
    summary = "8,000 invented payments with categories, whole numbers, dates and gaps."

    def _frame(self, rng: np.random.Generator) -> pd.DataFrame:
        rows = 8000
        fraud = rng.permutation(rows) < 160
        # A quarter of the frauds look like any other payment, so that no model can be perfect.
        odd = fraud & (rng.random(rows) < 0.75)

        def pick(levels: list[str], usual: list[float], unusual: list[float]) -> list[str]:
            draws = [rng.choice(levels, rows, p=shares) for shares in (unusual, usual)]
            return list(np.where(odd, *draws).tolist())

        hour = rng.normal(np.where(odd, 25, 14), np.where(odd, 5, 4)) % 24
        seconds = (rng.integers(0, 180, rows) * 24 + hour) * 3600
        age = pd.Series(rng.gamma(np.where(odd, 1.4, 3), 16).round() + 1, dtype="Int64")
        distance = pd.Series(rng.lognormal(np.where(odd, 3.8, 2.2), 1.2).round(1))
        frame = pd.DataFrame(
            {
                "payment_id": [f"P{number:06d}" for number in rng.permutation(rows)],
                "time": np.datetime64("2026-01-01") + seconds.astype("timedelta64[s]"),
                "amount": rng.lognormal(np.where(odd, 4.9, 3.5), 1.0).round(2),
                "km_from_home": distance.mask(rng.random(rows) < 0.08),
                "payments_last_hour": rng.poisson(np.where(odd, 1.8, 0.5)),
                "card_age_months": age.mask(rng.random(rows) < 0.04),
                "merchant": pick(
                    ["groceries", "fuel", "dining", "travel", "electronics", "gift cards"],
                    [0.38, 0.2, 0.24, 0.08, 0.08, 0.02],
                    [0.1, 0.12, 0.08, 0.2, 0.3, 0.2],
                ),
                "channel": pick(["chip", "tap", "online"], [0.35, 0.4, 0.25], [0.1, 0.2, 0.7]),
                "abroad": rng.random(rows) < np.where(odd, 0.3, 0.06),
                "outcome": np.where(fraud, "fraud", "genuine"),
            }
        )
        return frame.sort_values("time", ignore_index=True)


@dataclass(frozen=True)
class BreastCancer(Example):
    name = "cancer"
    title = "Breast cancer"
    summary = "Real biopsies (Wolberg, Street and Mangasarian, Wisconsin), thinned to 5% malignant."

    def _frame(self, rng: np.random.Generator) -> pd.DataFrame:
        from sklearn.datasets import load_breast_cancer

        source = load_breast_cancer(as_frame=True)
        frame: pd.DataFrame = source.data.assign(diagnosis=source.target_names[source.target])
        benign = np.flatnonzero(frame["diagnosis"] == "benign")
        malignant = np.flatnonzero(frame["diagnosis"] == "malignant")
        kept = rng.choice(malignant, round(len(benign) * 5 / 95), replace=False)
        return frame.take(np.sort(np.concatenate([benign, kept]))).reset_index(drop=True)


@dataclass(frozen=True)
class InsuranceLosses(Example):
    name = "losses"
    title = "Insurance losses"
    summary = "5,000 invented property claims. The target is a number, and large ones are rare."

    def _frame(self, rng: np.random.Generator) -> pd.DataFrame:
        rows = 5000
        # Each cause with its share of the claims and the logarithm of its usual damage.
        causes = {
            "water": (0.42, 0),
            "theft": (0.24, -0.5),
            "storm": (0.26, 0.2),
            "fire": (0.08, 1.1),
        }
        shares, damage = np.array(list(causes.values())).T
        cause = rng.choice(len(causes), rows, p=shares)
        use = rng.choice(["flat", "house", "shop"], rows, p=[0.35, 0.5, 0.15])
        area = rng.lognormal(4.3 + 0.5 * (use == "house") + 0.9 * (use == "shop"), 0.35)
        age = rng.gamma(2.5, 16, rows).round()
        distance = rng.lognormal(1.3, 0.7, rows)
        sprinklers = rng.random(rows) < np.where(use == "shop", 0.6, 0.15)
        day = rng.integers(0, 730, rows)
        is_storm, is_fire = cause == 2, cause == 3
        size = 3.6 + damage[cause] + 0.9 * np.log(area) + 0.006 * age
        size += is_fire * (0.5 * np.log(distance) - 1.2 * sprinklers)
        size += is_storm * 0.5 * np.cos(2 * np.pi * day / 365)
        frame = pd.DataFrame(
            {
                "claim_id": [f"C{number:05d}" for number in rng.permutation(rows)],
                "reported": np.datetime64("2024-01-01", "s") + day.astype("timedelta64[D]"),
                "cause": np.array(list(causes))[cause],
                "property": use,
                "floor_area_m2": area.round().astype(int),
                "building_age": pd.Series(age, dtype="Int64").mask(rng.random(rows) < 0.06),
                "km_to_fire_station": distance.round(1),
                "sprinklers": sprinklers,
                "earlier_claims": rng.poisson(0.4, rows),
                "loss": rng.lognormal(size, 0.6).round().astype(int),
            }
        )
        return frame.sort_values("reported", kind="stable", ignore_index=True)


EXAMPLES: dict[str, type[Example]] = {
    example.name: example for example in (Spiral, Shapes, CardFraud, InsuranceLosses, BreastCancer)
}
