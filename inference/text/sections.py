"""Which section of a note each token stands in."""

from typing import NamedTuple

import numpy as np

from inference.text.analysis import AnalysedText
from inference.text.caching import for_recent_texts
from inference.text.headings import MAX_HEADING_WORDS, Section, section_named


class Outline(NamedTuple):
    """One item per token. `headings` counts the headings so far, those within a section too."""

    sections: np.ndarray
    headings: np.ndarray
    in_heading: np.ndarray


@for_recent_texts
def outline(analysed: AnalysedText) -> Outline:
    """
    >>> from inference.text.analysis import analyse
    >>> found = outline(analyse("EXAM: Pale. Abdomen: soft.\\nPLAN\\nRest."))
    >>> [Section(section).name for section in found.sections[[2, 6, 9]]], found.headings[[2, 6, 9]].tolist()
    (['EXAMINATION', 'EXAMINATION', 'PLAN'], [1, 2, 3])
    """
    sections, headings, in_heading = np.zeros((3, len(analysed.words)), np.int64)
    section, count = Section.NONE, 0
    for start, end in analysed.sentences:
        if length := _heading_length(analysed, start, end):
            section, count = section_named(analysed.words[start : start + length]) or section, count + 1
            in_heading[start : start + length] = 1
        sections[start:end], headings[start:end] = section, count
    return Outline(sections, headings, in_heading)


def _heading_length(analysed: AnalysedText, start: int, end: int) -> int:
    """A heading is a few words before a colon, or a section's name that has a line to itself or leads to a dash."""
    words = analysed.words[start : min(start + MAX_HEADING_WORDS + 1, end)]
    opens_line = bool(analysed.breaks[start])
    length = next((index for index, word in enumerate(words) if word in (":", "-", "–", ".", ",")), len(words))
    mark = words[length] if length < len(words) else ""
    if mark == ":":
        is_label = length <= 3 or all(word[0].isupper() or len(word) < 4 for word in words[:length])
        return length if opens_line or is_label else 0
    is_title = length <= 3 or all(word.isupper() or not word.isalpha() for word in words[:length])
    stands_apart = opens_line and mark not in (".", ",") and length <= MAX_HEADING_WORDS and is_title
    return length if stands_apart and section_named(words[:length]) else 0
