"""Sentences, in running prose, hard-wrapped lines, headings and lists."""

import re
from collections.abc import Sequence
from itertools import pairwise

from inference.text.headings import MAX_HEADING_WORDS, section_named

# fmt: off
_ABBREVIATIONS = frozenset({
    "dr", "mr", "mrs", "ms", "prof", "st", "sr", "jr", "rev", "hon", "sgt", "capt", "lt", "col", "gen", "insp", "det",
    "fig", "figs", "tab", "ref", "vol", "pp", "vs", "cf", "al", "approx", "ca", "inc", "ltd", "co", "corp", "dept",
})
_BEFORE_NUMBERS = frozenset({
    "no", "nos", "jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec", "art", "sec",
})
_UNFINISHED = frozenset({
    "a", "an", "the", "of", "to", "in", "on", "at", "by", "for", "with", "from", "and", "or", "was", "were", "is", ",",
})
# fmt: on
_OPENERS = frozenset({"The", "He", "She", "A", "It", "On", "In"})
_STOPS = frozenset(".!?…")
_UNSPACED_STOPS = frozenset("。！？।؟۔።")
# Notes that have been through a spreadsheet have a comma for each line break: "She fell.,PLAN: Rest."
_CLOSERS = frozenset("\"')]»」』）,")
_WITHIN_HEADINGS = frozenset({"/", "&", "of", "and", "on", "for", "at"})
_BULLETS = frozenset("-–—*•·◦▪#>")
_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_ITEM_NUMBER = re.compile(r"\d{1,2}|[a-z]")
# What opens a line of a log: 23:14, 2314, 6/9, 03-17-09, or the bracket of a masked date.
_TIME_STAMP = re.compile(r"\d{1,2}:\d\d\w*|[0-2]\d[0-5]\d|\d{1,4}[/-]\d{1,2}(?:[/-]\d{2,4})?|\[")
_NARROWEST_WRAP = 30


def line_breaks(text: str, spans: Sequence[tuple[int, int]]) -> list[int]:
    """For each token, what comes before it: 0 no line break, 1 a new line, 2 a blank line."""
    gaps = (text[end:start] for (_, end), (start, _) in pairwise(spans))
    return [2, *(0 if gap in ("", " ") else min(len(_LINE_BREAK.findall(gap)), 2) for gap in gaps)][: len(spans)]


def sentence_starts(words: Sequence[str], spans: Sequence[tuple[int, int]], breaks: Sequence[int]) -> list[int]:
    """The index of each sentence's first token. A heading or a list item counts as a sentence."""
    starts = _layout_starts(words, spans, breaks) | _heading_starts(words, spans, breaks)
    for index, word in enumerate(words):
        if word not in _STOPS and word not in _UNSPACED_STOPS:
            continue
        after = index + 1
        while after < len(words) and _closes(words, spans, after):
            after += 1
        is_item_number = _ITEM_NUMBER.fullmatch(words[index - 1]) and (index - 1 in starts or words[index - 2] == ":")
        # A decimal that was taken for a list and broken over two lines, as in "pH 7.\n4. The", numbers no item.
        is_decimal = index > 2 and words[index - 2] == "." and words[index - 3].isdigit()
        if after == len(words) or (is_item_number and not is_decimal):
            continue
        if word in _UNSPACED_STOPS or _ends_sentence(words, spans, index, after):
            starts.add(after)
    return sorted(starts)


def _closes(words: Sequence[str], spans: Sequence[tuple[int, int]], index: int) -> bool:
    """Whether a mark after a stop belongs to the sentence before: it touches it, or is a quote that opens nothing."""
    opens_nothing = index + 1 == len(words) or spans[index + 1][0] > spans[index][1]
    touches = spans[index][0] == spans[index - 1][1]
    return words[index] in _CLOSERS and (touches or (words[index] in "\"'" and opens_nothing))


def _ends_sentence(words: Sequence[str], spans: Sequence[tuple[int, int]], stop: int, after: int) -> bool:
    last, following = words[stop - 1] if stop else "", words[after]
    is_unspaced = spans[after][0] == spans[after - 1][1]
    if following in _STOPS or following in ",;:)]&":
        return False
    if words[after - 1] == ",":
        return is_unspaced and not following[0].islower()
    if is_unspaced:
        # A missing space, as text taken from a PDF often has.
        is_word = following.istitle() and len(following) > 1
        if len(last) > 2 or last == ")":
            return following[0].isupper() and (last.islower() or not last.isalpha() or (last.isupper() and is_word))
        return following in _OPENERS and is_word
    if words[stop] != ".":
        return not following[0].islower()
    if last.lower() in _ABBREVIATIONS and not last.isupper():
        return False
    lead = "".join(words[max(stop - 3, 0) : stop]).lower()
    if lead in ("y.o", "e.g", "i.e") or (lead.startswith(".&") and following not in _OPENERS):
        return False
    if following[0].isdigit():
        return last.lower() not in _BEFORE_NUMBERS
    if following[0].islower():
        return len(last) > 4 or not following.islower()
    is_initial = len(last) == 1 and last.isupper() and stop > 1 and words[stop - 2].istitle()
    return not is_initial or following in _OPENERS


def _layout_starts(words: Sequence[str], spans: Sequence[tuple[int, int]], breaks: Sequence[int]) -> set[int]:
    """Lines that open a sentence whatever the punctuation: all but those that only carry on a wrapped one."""
    lines = list(pairwise([*(index for index, kind in enumerate(breaks) if kind), len(words)]))
    widths = [spans[end - 1][1] - spans[start][0] for start, end in lines]
    margin = max(sorted(widths)[len(widths) * 9 // 10], _NARROWEST_WRAP) if lines else 0
    starts = {start for start, _ in lines if breaks[start] == 2}
    for (start, end), width_above in zip(lines[1:], widths, strict=False):
        first, second = words[start], words[start + 1] if start + 1 < end else ""
        is_item = first in _BULLETS or (second in (".", ")") and _ITEM_NUMBER.fullmatch(first))
        reach = 4 if first[0].isupper() or words[start + 1 : start + 2] == ["/"] else 2
        is_label = ":" in words[start + 1 : min(start + reach, end)] or _TIME_STAMP.fullmatch(first)
        had_room = width_above + len(first) < 0.85 * margin and not first[0].islower()
        if (is_item or is_label or had_room) and words[start - 1] not in _UNFINISHED:
            starts.add(start)
    return starts


def _heading_starts(words: Sequence[str], spans: Sequence[tuple[int, int]], breaks: Sequence[int]) -> set[int]:
    """Where a heading and its colon begin, though no space, stop or line break may part it from the words before."""
    starts = set()
    for colon in (index for index, word in enumerate(words) if word == ":" and index):
        is_styled = str.isupper if words[colon - 1].isupper() else str.istitle
        start = colon
        while start and colon - start <= MAX_HEADING_WORDS and not breaks[start]:
            if not (is_styled(words[start - 1]) or (start < colon and words[start - 1] in _WITHIN_HEADINGS)):
                break
            start -= 1
        while start < colon and not words[start][0].isupper():
            start += 1
        if not 0 < start < colon or colon - start > MAX_HEADING_WORDS or words[start - 1] in _UNFINISHED - {","}:
            continue
        is_glued = words[start - 1] in ",." and spans[start - 1][1] == spans[start][0] and len(words[start]) > 1
        if is_glued or ((breaks[start] or is_styled is str.isupper) and section_named(words[start:colon])):
            starts.add(start)
    return starts
