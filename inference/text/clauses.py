"""Candidate boundaries: every sentence start, and the clause starts that two linear scorers find within sentences.

One scorer learned clause units from a treebank, the other where temporal segments start. Either can name a candidate.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from inference.text.analysis import analyse
from inference.text.hashing import FeatureBags

FINDER_PATH = Path(__file__).parent.parent / "data" / "clauses.npz"
# The log-odds, of a clause unit and of a segment boundary, above which a token is a candidate.
THRESHOLDS = (0.5, -5.5)
# On the training documents, this keeps 43% of the candidates, and 98% of the boundaries that are at one.
_LIKELY_BOUNDARY = -2.0
# A page waits for the likely candidates, and tagging more than this would be felt.
_MAX_SCORED_TOKENS = 5_000
_PAUSES = frozenset(",;:，；：、،؛")
_CLOSING = frozenset(",;:.!?)]}%") | _PAUSES


@lru_cache(maxsize=8)
def find_candidates(text: str) -> tuple[int, ...]:
    """The offsets where a segment may well start, in order. The document's first token is never one.

    >>> text = "The rash appeared after she had started amoxicillin. It faded."
    >>> [text[offset:].split()[0] for offset in find_candidates(text)]
    ['after', 'It']
    """
    analysed = analyse(text)
    words, spans = analysed.words, analysed.spans
    tokens = {start for start, _ in analysed.sentences}
    if analysed.is_english:
        likely = np.asarray((clause_scores(text) > THRESHOLDS).any(axis=1))
        # In a terse note, a stop that looks like an abbreviation's often ends a sentence after all.
        likely[1:] |= np.array([word == "." and len(after) > 1 for word, after in pairwise(words)], bool)
        tokens.update(index for index in np.flatnonzero(likely).tolist() if words[index] not in _CLOSING)
    else:
        tokens.update(i for i in range(1, len(words)) if words[i - 1] in _PAUSES and words[i] not in _CLOSING)
    return tuple(spans[index][0] for index in sorted(tokens - {0}))


def likely_candidates(text: str, candidates: Sequence[int]) -> list[int]:
    """The candidates that are worth a mark: those that start a sentence, or are at all likely to start a segment."""
    analysed = analyse(text)
    tokens = {start for start, _ in analysed.sentences}
    if len(analysed.words) <= _MAX_SCORED_TOKENS and analysed.is_english:
        tokens.update(np.flatnonzero(clause_scores(text)[:, 1] > _LIKELY_BOUNDARY).tolist())
    offsets = {analysed.spans[token][0] for token in tokens}
    return [offset for offset in candidates if offset in offsets]


@lru_cache(maxsize=8)
def clause_scores(text: str) -> np.ndarray:
    """For each token, the log-odds that a clause unit starts there and that a segment does."""
    analysed = analyse(text)
    rows = (
        features
        for start, end in analysed.sentences
        for features in token_features(analysed.terms[start:end], analysed.tags[start:end])
    )
    return FeatureBags.of(rows).dot(_weights())


def token_features(terms: Sequence[str], tags: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """For each token of a sentence: the words and tags about it, and the verbs on either side."""
    words, marks = ["^", "^", *terms, "$", "$"], ["^", "^", *tags, "$", "$"]
    verbs_ahead, verbs_later = _verbs_ahead(tags)
    verb_behind = verb_since_comma = "-"
    for index in range(len(terms)):
        w0, w1, w2, w3, w4 = words[index : index + 5]
        t0, t1, t2, t3, t4 = marks[index : index + 5]
        ahead, later = verbs_ahead[index], verbs_later[index]
        yield (
            f"a {w2}",
            f"b {w1}",
            f"c {w3}",
            f"d {w1} {w2}",
            f"e {w2} {w3}",
            f"f {t1} {t2}",
            f"g {t1} {t2} {t3}",
            f"h {t0} {t1} {t2}",
            f"i {w2} {t3} {t4}",
            f"j {t1} {w2}",
            f"k {w1} {t2}",
            f"l {w2} {ahead}",
            f"m {t1} {t2} {ahead} {verb_behind}",
            f"n {t1} {t2} {verb_since_comma} {later}",
            f"o {w2} {w4}",
            f"p {w0} {t2}",
            f"q {w2} {verb_behind} {later}",
            f"r {t1} {terms[0]} {verb_behind}",
        )
        if t2[0] in "VM":
            verb_behind = verb_since_comma = "V"
        elif t2 in ",:":
            verb_since_comma = "-"


def _verbs_ahead(tags: Sequence[str]) -> tuple[list[str], list[bool]]:
    """For each token: the next verb's tag, unless a comma or a connective comes first; whether any verb is left."""
    ahead, later = ["-"], [False]
    for index in range(len(tags) - 1, -1, -1):
        is_verb = tags[index][0] in "VM"
        blocked = index + 1 < len(tags) and tags[index + 1] in (",", ":", "CC", "WDT", "WRB", "WP")
        ahead.append(tags[index] if is_verb else "-" if blocked else ahead[-1])
        later.append(is_verb or later[-1])
    return ahead[:0:-1], later[:0:-1]


@cache
def _weights() -> np.ndarray:
    with np.load(FINDER_PATH) as arrays:
        return arrays["weights"]
