"""Feature hashing: weights need no vocabulary, so a model file lists none of its training text."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self
from zlib import crc32

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BUCKETS = 2**18


@dataclass(frozen=True)
class FeatureBags:
    """Row r holds the features `buckets[bounds[r]:bounds[r + 1]]`. No row is empty: each has a constant feature."""

    buckets: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, rows: Iterable[Iterable[str]]) -> Self:
        hashes, bounds = array("I"), [0]
        for row in rows:
            hashes.extend({0, *map(crc32, map(str.encode, row))})
            bounds.append(len(hashes))
        return cls((np.asarray(hashes) % BUCKETS).astype(np.int32), np.array(bounds, np.int32))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def shifted(self, step: int) -> Self:
        """The same features in other buckets, so that they can have a second set of weights."""
        return type(self)((self.buckets + step * 7919) % BUCKETS, self.bounds)

    def dot(self, weights: np.ndarray) -> np.ndarray:
        """Each row's sum of `weights`, which has one row per bucket."""
        return np.add.reduceat(weights[self.buckets], self.bounds[:-1], dtype=np.float32)

    def matrix(self) -> "csr_array":
        from scipy.sparse import csr_array

        ones = np.ones(len(self.buckets), np.float32)
        return csr_array((ones, self.buckets, self.bounds), shape=(len(self), BUCKETS), copy=True)


def ngrams(prefix: str, terms: Sequence[str], longest: int = 2) -> list[str]:
    """
    >>> ngrams("L", ["two", "days", "later"])
    ['L two', 'L days', 'L later', 'L two days', 'L days later']
    """
    grams = [f"{prefix} {term}" for term in terms]
    found = list(grams)
    for extra in range(1, longest):
        grams = [f"{gram} {term}" for gram, term in zip(grams, terms[extra:], strict=False)]
        found += grams
    return found


def cosine(left: Iterable[str], right: Iterable[str]) -> float:
    """How alike two bags of words are, from 0 to 1."""
    one, other = Counter(left), Counter(right)
    shared = sum(one[term] * other[term] for term in one.keys() & other.keys())
    return shared / (math.hypot(*one.values()) * math.hypot(*other.values())) if shared else 0.0
