"""Part-of-speech tags. NLTK's perceptron tagger is trained once; its weights are applied here with numpy.

Importing NLTK would take longer than all the rest of a first proposal. A test holds the two to the same tags.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

TAGGER_PATH = Path(__file__).parent.parent / "data" / "tagger.npz"
_BATCH = 2_000


@dataclass(frozen=True)
class Tagger:
    tags: list[str]
    unambiguous: dict[str, str]
    # Row 0 of `weights` is zero, and stands for every unknown feature.
    rows: dict[str, int]
    weights: np.ndarray

    @classmethod
    def from_nltk(cls, weights: dict[str, dict[str, float]], unambiguous: dict[str, str], tags: set[str]) -> Self:
        # NLTK breaks ties for the last tag in the alphabet, and keeps three decimals.
        ranked = sorted(tags, reverse=True)
        features = sorted(feature for feature, by_tag in weights.items() if by_tag)
        table = np.zeros((len(features) + 1, len(ranked)), np.int16)
        for row, feature in enumerate(features, 1):
            for tag, weight in weights[feature].items():
                table[row, ranked.index(tag)] = round(weight * 1000)
        return cls(ranked, unambiguous, {feature: row for row, feature in enumerate(features, 1)}, table)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            tags, unambiguous, features = json.loads(arrays["names"].tobytes())
            return cls(tags, unambiguous, {feature: row for row, feature in enumerate(features, 1)}, arrays["weights"])

    def save(self, path: Path) -> None:
        names = json.dumps([self.tags, self.unambiguous, list(self.rows)], sort_keys=True).encode()
        np.savez_compressed(path, names=np.frombuffer(names, np.uint8), weights=self.weights)

    def knows(self, word: str) -> bool:
        """Whether a lower-case word was met in training."""
        return word in self.unambiguous or f"i word {word}" in self.rows or f"i-1 word {word}" in self.rows

    def tag(self, sentence: Sequence[str]) -> list[str]:
        context = ["-START-", "-START2-", *map(_word_class, sentence), "-END-", "-END2-"]
        tags = ["-START2-", "-START-", *(self.unambiguous.get(word, "") for word in sentence)]
        unknown = [index for index in range(2, len(tags)) if not tags[index]]
        row, weights = self.rows.get, self.weights
        for offset in range(0, len(unknown), _BATCH):
            batch = unknown[offset : offset + _BATCH]
            rows = [[row(feature, 0) for feature in _word_features(sentence[i - 2], context, i)] for i in batch]
            for index, scores in zip(batch, weights[rows].sum(axis=1, dtype=np.int32), strict=True):
                last, before = tags[index - 1], tags[index - 2]
                scores += weights[row(f"i-1 tag {last}", 0)]
                scores += weights[row(f"i-2 tag {before}", 0)]
                scores += weights[row(f"i tag+i-2 tag {last} {before}", 0)]
                scores += weights[row(f"i-1 tag+i word {last} {context[index]}", 0)]
                tags[index] = self.tags[scores.argmax()]
        return tags[2:]


@cache
def default_tagger() -> Tagger:
    return Tagger.load(TAGGER_PATH)


def _word_class(word: str) -> str:
    if "-" in word and word[0] != "-":
        return "!HYPHEN"
    if word[0].isdigit():
        return "!YEAR" if len(word) == 4 and word.isdigit() else "!DIGITS"
    return word.lower()


def _word_features(word: str, context: list[str], i: int) -> tuple[str, ...]:
    return (
        "bias",
        f"i suffix {word[-3:]}",
        f"i pref1 {word[0]}",
        f"i word {context[i]}",
        f"i-1 word {context[i - 1]}",
        f"i-1 suffix {context[i - 1][-3:]}",
        f"i-2 word {context[i - 2]}",
        f"i+1 word {context[i + 1]}",
        f"i+1 suffix {context[i + 1][-3:]}",
        f"i+2 word {context[i + 2]}",
    )
