"""Sentences, in running prose, hard-wrapped lines, headings and lists."""

import re
from collections.abc import Sequence
from itertools import pairwise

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
_STOPS = frozenset(".!?…")
_UNSPACED_STOPS = frozenset("。！？।؟۔።")
_CLOSERS = frozenset("\"')]»」』）")
_BULLETS = frozenset("-–—*•·◦▪#>")
_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_ITEM_NUMBER = re.compile(r"\d{1,2}|[a-z]")
_NARROWEST_WRAP = 30


def line_breaks(text: str, spans: Sequence[tuple[int, int]]) -> list[int]:
    """For each token, what comes before it: 0 no line break, 1 a new line, 2 a blank line."""
    gaps = (text[end:start] for (_, end), (start, _) in pairwise(spans))
    return [2, *(0 if gap in ("", " ") else min(len(_LINE_BREAK.findall(gap)), 2) for gap in gaps)][: len(spans)]


def sentence_starts(words: Sequence[str], spans: Sequence[tuple[int, int]], breaks: Sequence[int]) -> list[int]:
    """The index of each sentence's first token. A heading or a list item counts as a sentence."""
    starts = _layout_starts(words, spans, breaks)
    for index, word in enumerate(words):
        if word not in _STOPS and word not in _UNSPACED_STOPS:
            continue
        after = index + 1
        while after < len(words) and words[after] in _CLOSERS and spans[after][0] == spans[after - 1][1]:
            after += 1
        if after == len(words) or (index - 1 in starts and _ITEM_NUMBER.fullmatch(words[index - 1])):
            continue
        if word in _UNSPACED_STOPS or _ends_sentence(words, spans, index, after):
            starts.add(after)
    return sorted(starts)


def _ends_sentence(words: Sequence[str], spans: Sequence[tuple[int, int]], stop: int, after: int) -> bool:
    last, following = words[stop - 1] if stop else "", words[after]
    if following in _STOPS or following in ",;:)]":
        return False
    if spans[after][0] == spans[after - 1][1]:
        # A missing space, as text taken from a PDF often has.
        return following.istitle() and len(following) > 1 and (last == ")" or (len(last) > 2 and last.islower()))
    if words[stop] != ".":
        return not following[0].islower()
    if last.lower() in _ABBREVIATIONS and not last.isupper():
        return False
    if "".join(words[max(stop - 3, 0) : stop]) in ("y.o", "e.g", "i.e"):
        return False
    if following[0].isdigit():
        return last.lower() not in _BEFORE_NUMBERS
    if following[0].islower():
        return len(last) > 4 or not following.islower()
    is_initial = len(last) == 1 and last.isupper() and stop > 1 and words[stop - 2].istitle()
    return not is_initial or following in ("The", "He", "She", "A", "It", "On", "In")


def _layout_starts(words: Sequence[str], spans: Sequence[tuple[int, int]], breaks: Sequence[int]) -> set[int]:
    """Lines that open a sentence whatever the punctuation: all but those that only carry on a wrapped one."""
    lines = list(pairwise([*(index for index, kind in enumerate(breaks) if kind), len(words)]))
    widths = [spans[end - 1][1] - spans[start][0] for start, end in lines]
    margin = max(sorted(widths)[len(widths) * 9 // 10], _NARROWEST_WRAP) if lines else 0
    starts = {start for start, _ in lines if breaks[start] == 2}
    for (start, end), width_above in zip(lines[1:], widths, strict=False):
        first, second = words[start], words[start + 1] if start + 1 < end else ""
        is_item = first in _BULLETS or (second in (".", ")") and _ITEM_NUMBER.fullmatch(first))
        is_label = first[0].isupper() and ":" in words[start + 1 : min(start + 4, end)]
        had_room = width_above + len(first) < 0.85 * margin and not first[0].islower()
        if (is_item or is_label or had_room) and words[start - 1] not in _UNFINISHED:
            starts.add(start)
    return starts
