"""The numbers and bullets of a Word document's lists. The file holds only the rules, and Word counts as it draws."""

import re
from typing import Any

from inference.formats.plumbing.word_styles import Styles, W, value_at

_ROMAN = {
    **{"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40},
    **{"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1},
}
_MAX_SPELLED = 780
_MAX_PATTERN = 60


class Lists:
    """Give it each paragraph in the document's order."""

    def __init__(self, numbering: Any, styles: Styles) -> None:
        def by_id(tag: str, key: str) -> dict[str, Any]:
            return {} if numbering is None else {each.get(W + key): each for each in numbering.iterchildren(W + tag)}

        self._styles = styles
        self._lists, self._definitions = by_id("num", "numId"), by_id("abstractNum", "abstractNumId")
        self._of_style = {value_at(each, "styleLink"): each for each in self._definitions.values()}
        # Lists that share a definition count on from each other, unless one says that it starts again.
        self._counts: dict[Any, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def label(self, paragraph: Any) -> str:
        """What Word shows ahead of the paragraph, with a space after it; or nothing."""
        style = self._styles.of_paragraph(paragraph)
        holders = [paragraph, *self._styles.lineage(style)]
        name, stated_depth = (
            next(filter(None, (value_at(holder, "pPr", "numPr", key) for holder in holders)), "")
            for key in ("numId", "ilvl")
        )
        definition = self._definition(name)
        if definition is None:
            return ""
        depth = int(stated_depth or _depth_of_style(definition, style))
        level = self._level(name, depth)
        counts = self._count(name, definition, depth)

        def number(placeholder: re.Match[str]) -> str:
            other = int(placeholder[1]) - 1
            rule = self._level(name, other)
            legal = level.find(f"{W}isLgl") is not None
            return _spelled(counts.get(other, _start(rule)), None if legal else value_at(rule, "numFmt"))

        if value_at(level, "numFmt") == "bullet":
            return "• "
        label = re.sub(r"%([1-9])", number, (value_at(level, "lvlText") or "")[:_MAX_PATTERN]).strip()
        return label and f"{label} "

    def _definition(self, name: str) -> Any:
        definition = self._definitions.get(value_at(self._lists.get(name), "abstractNumId") or "")
        link = value_at(definition, "numStyleLink")
        return self._of_style.get(link) if link else definition

    def _override(self, name: str, depth: int) -> Any:
        return self._lists[name].find(f"{W}lvlOverride[@{W}ilvl='{depth}']")

    def _level(self, name: str, depth: int) -> Any:
        override = self._override(name, depth)
        own = None if override is None else override.find(f"{W}lvl")
        return self._definition(name).find(f"{W}lvl[@{W}ilvl='{depth}']") if own is None else own

    def _count(self, name: str, definition: Any, depth: int) -> dict[int, int]:
        counts = self._counts.setdefault(definition, {})
        restart = None if (name, depth) in self._begun else value_at(self._override(name, depth), "startOverride")
        self._begun.add((name, depth))
        counts[depth] = int(restart) if restart else counts.get(depth, _start(self._level(name, depth)) - 1) + 1
        for deeper in [other for other in counts if other > depth]:
            if depth < int(value_at(self._level(name, deeper), "lvlRestart") or deeper):
                del counts[deeper]
        return counts


def _depth_of_style(definition: Any, style: str | None) -> str:
    levels = definition.iterchildren(f"{W}lvl")
    return next((level.get(f"{W}ilvl") for level in levels if style and value_at(level, "pStyle") == style), "0")


def _start(level: Any) -> int:
    return int(value_at(level, "start") or 0)


def _spelled(number: int, form: str | None) -> str:
    """
    >>> _spelled(28, "lowerLetter"), _spelled(14, "upperRoman"), _spelled(22, "ordinal"), _spelled(3, "decimalZero")
    ('bb', 'XIV', '22nd', '03')
    """
    match form:
        case "none":
            return ""
        case "decimalZero":
            return f"{number:02}"
        case "ordinal":
            return f"{number}{'th' if number // 10 % 10 == 1 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
        case "upperLetter" | "upperRoman":
            return _spelled(number, form.replace("upper", "lower")).upper()
        case "lowerLetter" if 0 < number <= _MAX_SPELLED:
            return chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
        case "lowerRoman" if 0 < number <= _MAX_SPELLED:
            numeral = ""
            for letters, worth in _ROMAN.items():
                times, number = divmod(number, worth)
                numeral += letters * times
            return numeral
    return str(number)
