"""What the encoder is given, in training and in use. Its weights rest on every number here."""

from bisect import bisect_left
from itertools import accumulate, pairwise
from math import ceil
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from inference.learning.features.segments import SegmentFeatures, timeline_columns
from inference.text.analysis import AnalysedText
from inference.text.sections import outline
from inference.text.spans import text_spans
from inference.text.vocabulary import KINDS

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

# Each of a token's marks has its own block of rows in one embedding table.
MARKS, ROWS_PER_MARK = 8, 32
SEGMENT_COLUMNS, PAIR_COLUMNS = 18, 18
WINDOW, TOKEN_WIDTH = 170, 256
# The word pieces that open and close a window, and the one that hides a word in training.
OPENING, CLOSING, HIDDEN, UNKNOWN = 101, 102, 103, 100
_PIECES_PER_TOKEN = 4
_KIND_ROWS = {kind: row for row, kind in enumerate(KINDS, 1)}


class WordPieces(NamedTuple):
    """`ids` and `marks` have a row per word piece. `first` gives each token's first piece."""

    ids: np.ndarray
    marks: np.ndarray
    first: np.ndarray
    sentence_starts: list[int]

    def windows(self, size: int = WINDOW) -> list[tuple[np.ndarray, np.ndarray]]:
        """The ids and marks of stretches of about equal length, parted between sentences where one ends nearby."""
        count, starts = ceil(len(self.ids) / size), self.sentence_starts
        bounds = [0]
        for step in range(1, count):
            even = step * len(self.ids) // count
            after = bisect_left(starts, even)
            nearest = min(starts[max(after - 1, 0) : after + 1], key=lambda start: abs(start - even))
            bounds.append(nearest if abs(nearest - even) < size / 4 else even)
        return [
            (
                np.concatenate([[OPENING], self.ids[start:end], [CLOSING]]),
                np.pad(self.marks[start:end], [(1, 1), (0, 0)]),
            )
            for start, end in pairwise([*bounds, len(self.ids)])
        ]


def word_pieces(tokenizer: "CompiledTokenizer", analysed: AnalysedText) -> WordPieces:
    split = {word: _split(tokenizer, word) for word in set(analysed.words)}
    pieces = [split[word] for word in analysed.words]
    lengths = [len(own) for own in pieces]
    ids = np.array([piece for own in pieces for piece in own] or [UNKNOWN])
    first = np.minimum([0, *accumulate(lengths[:-1])], len(ids) - 1)
    marks = _marks(analysed).repeat(lengths, axis=0) if any(lengths) else np.zeros((1, MARKS), np.int64)
    return WordPieces(ids, marks, first, [int(first[start]) for start, _ in analysed.sentences])


def _split(tokenizer: "CompiledTokenizer", word: str) -> list[int]:
    """Time goes by the piece, so a mask's stars, a measure's decimals and the middle of a long word are left out."""
    whole, _, decimals = word.partition(".")
    ids = tokenizer.encode(whole if decimals.isdigit() else word.strip("*"), add_special_tokens=False).ids
    return ids if len(ids) <= _PIECES_PER_TOKEN or word[0].isdigit() else [*ids[: _PIECES_PER_TOKEN - 1], ids[-1]]


def _marks(analysed: AnalysedText) -> np.ndarray:
    """What the lower-cased word pieces do not show: case, layout, and what the rules have found."""
    (whole,), note = text_spans(analysed, [(0, len(analysed.words))]), outline(analysed)
    opens_sentence, time_kind = np.zeros((2, len(analysed.words)), np.int64)
    opens_sentence[[start for start, _ in analysed.sentences]] = 1
    for expression in whole.expressions:
        time_kind[expression.start : expression.end] = 1 + 2 * expression.kind + (expression.days < 0)
    marks: list[Any] = [
        [word[0].isupper() + (len(word) > 1 and word.isupper()) for word in analysed.words],
        analysed.breaks,
        opens_sentence,
        note.sections,
        note.in_heading,
        time_kind,
        [0 if tense is None else 1 + tense for tense in whole.tenses],
        [_KIND_ROWS.get(kind, 0) for kind in whole.kinds],
    ]
    return np.column_stack(marks).astype(np.int64).clip(max=ROWS_PER_MARK - 1)


def order_columns(features: SegmentFeatures) -> list[np.ndarray]:
    """A row per segment, and one per pair in a square: above all the arithmetic of times, which no encoder does."""
    of_segments, _, of_pairs = timeline_columns(features.moments)
    first, second = np.triu_indices(len(features.moments), 1)
    steps = (features.sentences, features.cases, features.headings)
    pairs = np.zeros((len(features.moments), len(features.moments), PAIR_COLUMNS))
    pairs[first, second] = np.column_stack(
        [
            *of_pairs,
            *(own[second] - own[first] for own in steps),
            np.equal.outer(features.sections, features.sections)[first, second],
            features.shared_stems,
        ]
    )
    tables = (np.column_stack([features.facts, *of_segments]), pairs)
    return [(np.sign(table) * np.log1p(np.abs(table))).astype(np.float32) for table in tables]
