"""What the default segmenter notes about each candidate, before anything is learned."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inference.learning.features import sections
from inference.learning.features.embeddings import embedding_rows
from inference.learning.scorer import Sides
from inference.text.analysis import AnalysedText
from inference.text.clauses import clause_scores
from inference.text.hashing import FeatureBags, cosine, ngrams
from inference.text.spans import TextSpan, text_spans
from inference.text.tense import Tense
from inference.text.times.expressions import Kind
from inference.text.vocabulary import KINDS

# The most tokens that are read on either side of a candidate, however long its sentence.
_REACH = 40


class Meeting(NamedTuple):
    """The clauses that meet at a candidate, and the sentences, or the two parts of one sentence."""

    before: TextSpan
    after: TextSpan
    left: TextSpan
    right: TextSpan


class CutFeatures(NamedTuple):
    """One row per candidate, but for `words`, which has the embedding rows of each token."""

    junction: FeatureBags
    wording: FeatureBags
    # Column 0 says whether the candidate opens a sentence.
    facts: np.ndarray
    words: np.ndarray
    # Token ranges: the four of `Meeting`, then the sentence before the left side and the one after the right.
    ranges: np.ndarray

    @property
    def sides(self) -> Sides:
        return [(bags, np.arange(len(bags))) for bags in (self.junction, self.wording)]


def extract(analysed: AnalysedText, candidates: Sequence[int], *, with_sections: bool) -> CutFeatures:
    clauses = text_spans(analysed, analysed.pieces(candidates))
    ranges = [_surroundings(analysed, before, after) for before, after in pairwise(clauses)]
    meetings = [
        Meeting(*pair, *text_spans(analysed, around[2:4]))
        for pair, around in zip(pairwise(clauses), ranges, strict=True)
    ]
    facts = np.array([_facts(analysed, meeting) for meeting in meetings], np.float32)
    names = [_junction(meeting, analysed.is_english) for meeting in meetings]
    if with_sections:
        facts = np.hstack([facts, sections.cut_columns(analysed, [clause.start for clause in clauses[1:]])])
        for own, meeting in zip(names, meetings, strict=True):
            own += sections.cut_names(analysed, meeting.left, meeting.right)
    junction = FeatureBags.of(names)
    wording = FeatureBags.of(map(_wording, meetings))
    return CutFeatures(junction, wording, facts, embedding_rows(analysed), np.array(ranges))


def _surroundings(analysed: AnalysedText, before: TextSpan, after: TextSpan) -> list[tuple[int, int]]:
    cut, sentences = after.start, analysed.sentences
    left, right = analysed.sentence_of[cut - 1], analysed.sentence_of[cut]
    return [
        (before.start, cut),
        (cut, cut + len(after.terms)),
        (max(sentences[left][0], cut - _REACH), cut),
        (cut, min(sentences[right][1], cut + _REACH)),
        sentences[left - 1] if left else (0, 0),
        sentences[right + 1] if right + 1 < len(sentences) else (0, 0),
    ]


def _junction(meeting: Meeting, is_english: bool) -> list[str]:
    """The syntax at the candidate. `at` says if it opens a sentence; `by` is the word that opens it if not."""
    before, after, left, right = meeting
    r1, r2, r3 = [*right.terms[:3], "$", "$"][:3]
    t1, t2, t3, t4 = [*right.tags[:4], "$", "$", "$"][:4]
    l2, l1 = ["^", *left.terms[-2:]][-2:]
    u2, u1 = ["^", *left.tags[-2:]][-2:]
    left_verbs, right_verbs = left.verbs or ["-"], right.verbs or ["-"]
    last_time, next_time = ["-", *left.expression_labels][-1], [*right.expression_labels, "-"][0]
    own_time = [*after.expression_labels, "-"][0]
    at = "S" if right.opens_sentence else "I"
    by = at if right.opens_sentence else r1
    if not is_english:
        # Tags, tenses and kinds mean nothing in another language.
        return [f"foreign {at} {words}" for words in ("", r1, f"{r1} {r2}", f"{l1} |", f"{l2} {l1} |", f"{l1} | {r1}")]
    # fmt: off
    templates = (
        at, f"{at} {r1}", f"{at} {r1} {r2}", f"{at} {r1} {r2} {r3}", f"{at} {r2}", f"{at} {r3}",
        f"{at} {l1}", f"{at} {l2} {l1}", f"{at} {l1} {r1}", f"{at} {u1} {r1}", f"{at} {l1} {t1}",
        f"{at} {u2} {u1}", f"{at} {t1} {t2}", f"{at} {t1} {t2} {t3}", f"{at} {u1} {t1} {t2}",
        f"{at} {r1} {t2}", f"{at} {r1} {t2} {t3}", f"{at} {r1} {t2} {t3} {t4}",
        f"{at} {right_verbs[0]}", f"{at} {' '.join(right_verbs[:2])}",
        f"{by} {right_verbs[0]}", f"{by} {' '.join(right_verbs[:2])}",
        f"{at} {left_verbs[0]}", f"{at} {' '.join(left_verbs[:2])}", f"{at} {left_verbs[-1]}", f"{by} {left_verbs[-1]}",
        f"{at} {left.terms[0]}", f"{at} {left.terms[0]} {r1}", f"{at} {left.terms[0]} {l1} {left.tense:d}",
        f"{at} {before.terms[0]} {l1}", f"{at} {before.terms[0]} {before.tense:d} {r1}",
        f"{at} {left.tense:d} {right.tense:d}", f"{by} {left.tense:d} {right.tense:d}",
        f"{at} {l1} {before.tense:d} {after.tense:d}", f"{by} {before.tense:d} {after.tense:d}",
        f"{by} {last_time} {next_time}", f"{at} {last_time} {own_time}", f"{by} {own_time}",
        f"{at} {own_time} {left.tense == Tense.NONE}", f"{at} {left.lead_kind} {right.lead_kind}",
        f"{by} {right.lead_kind}", f"{by} {left.lead_kind}", f"{by} {after.lead_kind}",
    )
    # fmt: on
    return [f"{number} {template}" for number, template in enumerate(templates)]


def _wording(meeting: Meeting) -> list[str]:
    """What is said on either side: all of two sentences, but only the near parts of one."""
    before, after, left, right = meeting
    at, reach = ("S", _REACH) if right.opens_sentence else ("I", 12)
    left_kinds, right_kinds = ([kind for kind in dict.fromkeys(side.kinds) if kind] for side in (left, right))
    return [
        *ngrams(f"{at} after", after.terms[:12]),
        *ngrams(f"{at} before", before.terms[-8:], 1),
        *[f"opens {term[:6]}" for term in right.terms[:8]],
        *[f"{at} right {term[:6]}" for term in right.terms[:reach]],
        *[f"{at} left {term[:6]}" for term in left.terms[:reach]],
        *[f"{at} left: {label}" for label in (*left_kinds, *left.expression_labels)],
        *[f"{at} right: {label}" for label in (*right_kinds, *right.expression_labels)],
        *[f"{at} {one} to {other}" for one in left_kinds[:4] for other in right_kinds[:4]],
    ]


def _facts(analysed: AnalysedText, meeting: Meeting) -> list[float]:
    left, right, cut = meeting.left, meeting.right, meeting.right.start
    sentence = analysed.sentence_of[cut]
    kinds = [set(side.kinds) - {""} for side in (left, right)]
    return [
        right.opens_sentence,
        analysed.is_english,
        cut in analysed.paragraph_starts,
        cut / len(analysed.words),
        sentence,
        len(analysed.sentences) - sentence,
        clause_scores(analysed.text)[cut, 0],
        *[fact for side in meeting for fact in (len(side.terms), side.tense, len(side.expressions))],
        left.tense == right.tense,
        *[len(side.tenses) - side.tenses.count(None) - side.tenses.count(Tense.PARTICIPLE) for side in (left, right)],
        *[min((expression.kind for expression in side.expressions), default=len(Kind)) for side in (left, right)],
        right.expressions[0].start - cut if right.expressions else _REACH,
        cosine(left.stems, right.stems),
        cosine(*kinds),
        left.lead_kind == right.lead_kind != "",
        *[kind in found for found in kinds for kind in KINDS],
    ]
