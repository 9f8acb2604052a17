"""A proposer whose beliefs a test states."""

import numpy as np

from inference import Proposer


class Believer(Proposer):
    """Sure of a cut at every candidate and of reading order, but for `cuts` and `pairs`, which go by start offsets."""

    def __init__(self, cuts=(), pairs=()):
        self.cuts, self.pairs = dict(cuts), dict(pairs)

    def cut_probabilities(self, text, candidates):
        return [self.cuts.get(offset, 0.99) for offset in candidates]

    def pair_probabilities(self, annotation):
        index = {start: number for number, (start, _) in enumerate(annotation.segments)}
        chances = np.tile([0.98, 0.01, 0.01], (len(index), len(index), 1))
        for (first, second), given in self.pairs.items():
            if first in index and second in index:
                chances[index[first], index[second]] = given
        return chances
