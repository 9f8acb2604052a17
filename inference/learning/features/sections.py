"""Features from a note's sections, which say more about time than its sentences do."""

from collections.abc import Sequence

import numpy as np

from inference.text.analysis import AnalysedText
from inference.text.headings import MAX_HEADING_WORDS, Section
from inference.text.sections import outline
from inference.text.spans import TextSpan

CUT_COLUMNS, PAIR_COLUMNS = 7 + len(Section), 7 + 2 * len(Section)
# Where each kind usually stands in time: background, the illness, the visit step by step, and what is to come.
_STAGES = {
    **dict.fromkeys((Section.PAST_HISTORY, Section.MEDICATIONS, Section.FAMILY, Section.SOCIAL), 1),
    **dict.fromkeys((Section.PRESENT_ILLNESS, Section.REVIEW_OF_SYSTEMS), 2),
    **dict.fromkeys((Section.COMPLAINT, Section.CLERICAL), 3),
    Section.EXAMINATION: 4,
    Section.TESTS: 5,
    **dict.fromkeys((Section.PROCEDURE, Section.COURSE), 6),
    Section.ASSESSMENT: 7,
    Section.PLAN: 8,
    Section.DISCHARGE: 9,
}
_STAGE = np.array([_STAGES.get(section, 0) for section in Section])


def cut_columns(analysed: AnalysedText, tokens: Sequence[int]) -> np.ndarray:
    note, at = outline(analysed), np.array(tokens)
    before, after = note.sections[at - 1], note.sections[at]
    columns = [
        before != after,
        note.headings[at] - note.headings[at - 1],
        note.in_heading[np.maximum(at - 2, 0)],
        np.full(len(at), note.headings[-1] / len(analysed.sentences)),
        np.array(analysed.breaks)[at],
        _STAGE[before],
        _STAGE[after],
        np.eye(len(Section))[after],
    ]
    return np.column_stack(columns).astype(np.float32)


def cut_names(analysed: AnalysedText, left: TextSpan, right: TextSpan) -> list[str]:
    note, cut = outline(analysed), right.start
    before, after, heading = note.sections[cut - 1], note.sections[cut], _heading(analysed, cut)
    at = "H" if heading else "S" if right.opens_sentence else "I"
    place = f"section {at} {before} {after}"
    return [
        place,
        f"{place} line {analysed.breaks[cut]}",
        f"{place} word {right.terms[0]}",
        f"{place} kinds {left.lead_kind} {right.lead_kind}",
        f"{place} tenses {left.tense:d} {right.tense:d}",
        f"{place} times {bool(left.expressions)} {right.expression_labels[:1]}",
        f"heading {heading}",
        f"heading {before} {heading}",
        f"headings {_heading(analysed, left.start)} | {heading}",
    ]


def segment_names(analysed: AnalysedText, segment: TextSpan) -> list[str]:
    note, start = outline(analysed), segment.start
    place = f"section {note.sections[start]}"
    return [
        place,
        f"{place} after {note.sections[max(start - 1, 0)]}",
        f"{place} until {note.sections[start + len(segment.terms) - 1]}",
        f"{place} kind {segment.lead_kind}",
        f"{place} tense {segment.tense:d}",
        f"{place} time {segment.expression_labels[:1]}",
        f"heading {_heading(analysed, start)}",
    ]


def pair_columns(analysed: AnalysedText, starts: Sequence[int]) -> np.ndarray:
    note = outline(analysed)
    first, second = np.array(starts)[np.array(np.triu_indices(len(starts), 1))]
    one, other = note.sections[first], note.sections[second]
    columns = [
        one == other,
        note.headings[second] - note.headings[first],
        note.in_heading[first],
        note.in_heading[second],
        _STAGE[one],
        _STAGE[other],
        _STAGE[other] - _STAGE[one],
        np.eye(len(Section))[one],
        np.eye(len(Section))[other],
    ]
    return np.column_stack(columns).astype(np.float32)


def _heading(analysed: AnalysedText, start: int) -> str:
    """The words of the heading that stands at a token, if one does."""
    inside = outline(analysed).in_heading[start : start + MAX_HEADING_WORDS].cumprod()
    return " ".join(analysed.terms[start : start + inside.sum()])
