"""Tense and aspect, from auxiliaries and tags."""

from enum import IntEnum

from inference.text.analysis import AnalysedText


class Tense(IntEnum):
    """Roughly in order of how far back each one points."""

    PAST_PERFECT = 0
    PRESENT_PERFECT = 1
    PERFECT_PARTICIPLE = 2
    PAST = 3
    PARTICIPLE = 4
    NONE = 5
    PRESENT = 6
    FUTURE = 7


_PERFECTS = {
    "had": Tense.PAST_PERFECT,
    "hadn't": Tense.PAST_PERFECT,
    **dict.fromkeys(("has", "have", "hasn't", "haven't", "i've", "we've"), Tense.PRESENT_PERFECT),
    "having": Tense.PERFECT_PARTICIPLE,
}
_FUTURE = frozenset({"will", "shall", "should", "would", "won't", "i'll", "we'll", "please", "rtc", "must"})
_PRESENT = frozenset({"is", "are", "am", "has", "have", "does", "do"})
_PAST = frozenset({"was", "were", "had", "did", "could"})
_INTENDING = frozenset(
    {"plan", "plans", "intend", "intends", "hope", "hopes", "hoped", "expect", "expects", "aim", "aims"}
)
_AHEAD = frozenset({"to", "due", "expected", "scheduled", "planned", "booked", "set", "going", "listed", "arranged"})
_BETWEEN = frozenset({"not", "never", "also", "since", "all", "both", "then", "already", "first", "once", "long"})


def verb_tenses(analysed: AnalysedText) -> list[Tense | None]:
    """For each token, the tense of the verb group that it opens."""
    terms, tags = [*analysed.terms, "", "", ""], [*analysed.tags, "", "", ""]
    tenses: list[Tense | None] = [None] * len(analysed.terms)
    in_group = False
    for index, tag in enumerate(analysed.tags):
        tense = _tense_at(terms, tags, index)
        if not in_group:
            tenses[index] = tense
        in_group = tense is not None or (in_group and (tag in ("RB", "VB", "TO") or terms[index] in _BETWEEN))
    return tenses


def main_tense(tenses: list[Tense | None]) -> Tense:
    """That of the first finite verb, if there is one."""
    found = [tense for tense in tenses if tense is not None]
    return next((tense for tense in found if tense != Tense.PARTICIPLE), Tense.PARTICIPLE if found else Tense.NONE)


def _tense_at(terms: list[str], tags: list[str], index: int) -> Tense | None:
    term, tag = terms[index], tags[index]
    after = index + 1 + (tags[index + 1] == "RB" or terms[index + 1] in _BETWEEN)
    if term in _PERFECTS and (tags[after] in ("VBN", "VBD") or terms[after].endswith("ed")):
        return _PERFECTS[term]
    if term in _FUTURE:
        return Tense.PAST if terms[after] == "have" else Tense.FUTURE
    if (term in _PRESENT and terms[after] in _AHEAD) or (term in _INTENDING and terms[after] == "to"):
        return Tense.FUTURE
    if term in _PAST or tag == "VBD":
        return Tense.PAST
    if term in _PRESENT or tag in ("VBZ", "VBP"):
        return Tense.PRESENT
    return Tense.PARTICIPLE if tag in ("VBN", "VBG") else None
