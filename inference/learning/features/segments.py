"""What the default orderer notes about each segment, before anything is learned."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

import numpy as np

from inference.learning.features import sections
from inference.learning.scorer import Sides
from inference.text.analysis import AnalysedText
from inference.text.hashing import FeatureBags, ngrams
from inference.text.sections import outline
from inference.text.spans import TextSpan, text_spans
from inference.text.tense import Tense
from inference.text.times.expressions import Kind, is_stated_age
from inference.text.times.reference import ReferenceTime
from inference.text.times.timeline import Moment, timeline

_STAGES = frozenset(
    {"arrival", "examination", "vitals", "laboratory", "imaging", "diagnosis", "operation", "discharge"}
)
_BACKGROUND = frozenset({"history", "habit", "family"})
_LOOKING_BACK = frozenset({"after", "following", "since", "having", "because"})


class SegmentFeatures(NamedTuple):
    """One row per segment, but for `shared_stems` and `of_pairs`, which have one per pair."""

    bags: FeatureBags
    facts: np.ndarray
    moments: list[Moment]
    sentences: np.ndarray
    # A report may tell of several patients, whose stories have no order between them.
    cases: np.ndarray
    shared_stems: np.ndarray
    # The kind of section in which a segment starts, and how many headings come before.
    sections: np.ndarray
    headings: np.ndarray
    of_pairs: np.ndarray

    @property
    def sides(self) -> Sides:
        first, second = np.triu_indices(len(self.bags), 1)
        return [(self.bags, first), (self.bags.shifted(1), second)]


def extract(analysed: AnalysedText, cuts: Sequence[int], *, with_sections: bool = False) -> SegmentFeatures:
    segments = text_spans(analysed, analysed.pieces(cuts))
    reference = ReferenceTime.of(segments)
    moments = timeline(segments, reference)
    cases = list(accumulate(int(index > 2 and _opens_a_case(segment)) for index, segment in enumerate(segments)))
    facts = [
        [
            analysed.is_english,
            segment.tense,
            Tense.PAST_PERFECT in segment.tenses,
            segment.opens_sentence,
            segment.start in analysed.paragraph_starts,
            segment.terms[0] in _LOOKING_BACK,
            len(segment.terms),
            sum(map(_BACKGROUND.__contains__, segment.kinds)) / len(segment.terms),
            moment.expression.kind if moment.expression else len(Kind),
            squeezed(moment.day - reference.day),
            squeezed(moment.day - moments[max(index - 1, 0)].day),
            index,
            index / len(segments),
            index - reference.segment,
        ]
        for index, (segment, moment) in enumerate(zip(segments, moments, strict=True))
    ]
    stems = [{stem for stem in segment.stems if len(stem) > 4} - {"patien"} for segment in segments]
    note, starts = outline(analysed), [segment.start for segment in segments]
    names = list(_features(segments, moments, reference, cases))
    of_pairs = np.empty((len(segments) * len(cuts) // 2, 0), np.float32)
    if with_sections:
        of_pairs = sections.pair_columns(analysed, starts)
        for own, segment in zip(names, segments, strict=True):
            own += sections.segment_names(analysed, segment)
    return SegmentFeatures(
        FeatureBags.of(names),
        np.array(facts, np.float32),
        moments,
        np.array([analysed.sentence_of[segment.start] for segment in segments]),
        np.array(cases),
        np.array([len(one & other) for one, other in combinations(stems, 2)]),
        note.sections[starts],
        note.headings[starts],
        of_pairs,
    )


def squeezed(days: float | np.ndarray) -> np.ndarray:
    """A signed logarithm, on which minutes and decades both have room."""
    return np.sign(days) * np.log1p(np.abs(days) * 24)


def timeline_columns(moments: Sequence[Moment]) -> tuple[list[np.ndarray], list[float], list[np.ndarray]]:
    """What the timeline says of each segment, of the document, and of each pair; and how firm its grounds are."""
    day, dated, source = np.array([(moment.day, moment.dated, moment.source) for moment in moments]).T
    kind, amount = np.array([(m.expression.kind, m.expression.days) if m.expression else (-1, 0) for m in moments]).T
    index, timed = np.arange(len(day)), (kind >= 0).astype(int)
    last_timed = np.maximum.accumulate(np.where(timed, index, 0))
    next_timed = np.minimum.accumulate(np.where(timed, index, index[-1])[::-1])[::-1]
    inverted = np.triu(day < day[:, None])
    first, second = np.triu_indices(len(day), 1)
    gap, both = squeezed(day[second] - day[first]), timed[first] * timed[second]
    alike = both * (kind[first] == kind[second])
    of_pairs = [
        gap,
        gap * both,
        timed[first] + timed[second],
        dated[first] + dated[second],
        *(np.sign(gap) * ground for ground in (timed[first] + timed[second], dated[first] * dated[second], alike)),
        np.sign(amount[second] - amount[first]) * alike,
        squeezed(day[next_timed[second]] - day[first]),
        squeezed(day[second] - day[next_timed[first]]),
        squeezed(day[last_timed[second]] - day[last_timed[first]]),
        source[second] == first,
        last_timed[second] <= first,
    ]
    of_segments = [index - last_timed, next_timed - index, inverted.sum(axis=0), inverted.sum(axis=1)]
    return of_segments, [timed.mean(), dated.mean(), (np.diff(day) < 0).mean()], of_pairs


def _opens_a_case(segment: TextSpan) -> bool:
    """As in "Case 2: a 68-year-old man" and "The second patient, a 68-year-old man"."""
    opening = set(segment.terms[:4])
    is_numbered = opening & {"case", "patient", "observation"} and opening & {"0", "ii", "iii", "second", "third"}
    return bool(segment.opens_sentence and is_numbered and any(map(is_stated_age, segment.expressions)))


def _features(
    segments: Sequence[TextSpan], moments: Sequence[Moment], reference: ReferenceTime, cases: Sequence[int]
) -> Iterator[list[str]]:
    reached: set[str] = set()
    for index, (own, moment) in enumerate(zip(segments, moments, strict=True)):
        behind, ahead = max(index - 1, 0), min(index + 1, len(segments) - 1)
        last, following = segments[behind], segments[ahead]
        if cases[index] != cases[behind]:
            reached.clear()
        first, tense, at = own.terms[0], int(own.tense), "S" if own.opens_sentence else "I"
        place = min(index, 3) if index < 6 else 4 + 4 * index // len(segments)
        expression, step = (
            moment.expression.kind.name if moment.expression else "-",
            np.sign(moment.day - moments[behind].day),
        )
        kinds = set(own.kinds) - {""}
        # fmt: off
        templates = (
            f"{at} {first}", " ".join(own.terms[:2]), " ".join(own.terms[:3]), f"{first} {tense}",
            f"{first} {' '.join(own.tags[1:3])}", f"{at} {tense}", f"{at} {last.tense:d} {tense}",
            place, f"{place} {tense}", f"{place} {own.lead_kind}", f"{place} {at} {first}",
            np.sign(index - reference.segment), own.lead_kind, f"{last.lead_kind} {own.lead_kind}",
            f"{expression} {tense}", f"{expression} {step}", f"{expression == '-'} {step}",
            f"{expression == '-'} {int(squeezed(moment.day - reference.day) / 2.5)}",
            f"{at} {last.terms[0]}", last.terms[-1], f"{at} {last.tense:d}", following.lead_kind,
            f"{following.opens_sentence} {following.terms[0]}", f"{following.opens_sentence} {following.tense:d}",
        )
        # fmt: on
        yield [
            *[f"{number} {template}" for number, template in enumerate(templates)],
            *ngrams("says", own.terms[:30]),
            *[f"stem {term[:5]}" for term in own.terms[:60]],
            *[f"has {label}" for label in (*kinds, *own.expression_labels)],
            *[f"has {kind} {tense}" for kind in kinds],
            *[f"tense {other:d}" for other in set(own.tenses) if other is not None],
            *[f"{at} after {label}" for label in (*filter(None, set(last.kinds)), *last.expression_labels)],
            *[f"{at} after verb {verb}" for verb in last.verbs[:3]],
            *[f"reached {stage}" for stage in reached],
        ]
        reached |= kinds & _STAGES
