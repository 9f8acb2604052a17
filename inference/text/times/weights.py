"""Choosing among options by the summed weights of their features: a log-linear model."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import exp
from pathlib import Path
from typing import NamedTuple

TIME_MODEL_PATH = Path(__file__).parents[2] / "data" / "times.json"

Features = Sequence[str]
Weights = Mapping[str, float]


class TimeModel(NamedTuple):
    """A weight by feature for each of three choices: a word's sense, the central event, and a segment's time."""

    senses: Weights
    central: Weights
    times: Weights

    def save(self, path: Path = TIME_MODEL_PATH) -> None:
        path.write_text(json.dumps(self._asdict(), indent=0, sort_keys=True) + "\n", encoding="utf-8")


@cache
def default_time_model() -> TimeModel:
    return TimeModel(**json.loads(TIME_MODEL_PATH.read_text(encoding="utf-8")))


def probabilities(weights: Weights, options: Iterable[Features]) -> list[float]:
    """
    >>> [round(chance, 2) for chance in probabilities({"likely": 2.2}, [["likely", "unseen"], []])]
    [0.9, 0.1]
    """
    scores = [sum(filter(None, map(weights.get, features))) for features in options]
    best = max(scores)
    odds = [exp(score - best) for score in scores]
    total = sum(odds)
    return [one / total for one in odds]
