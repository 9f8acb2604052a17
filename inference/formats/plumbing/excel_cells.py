"""What a cell of a workbook shows."""

import datetime
import re
from typing import Any

from inference.formats.plumbing.fonts import Font

UNFORMATTED = "some numbers are shown rounded or with a unit; they are stored in full, as plain numbers"

_LITERAL = r'"[^"]*"|\\.|[-+ ().:/]'
# Zeros and fixed text, as in 00000, 000-00-0000 and "MRN"0000. A point between zeros is a decimal point.
_DIGIT_MASK = re.compile(rf"(?!.*0\.0)(?=.*0)(?:0|{_LITERAL})+")
_FIXED = re.compile(r"(?:#,##)?0(?:\.(0{1,15}))?(%?)")


def cell_text(value: Any, number_format: str, font: Any, differences: set[str]) -> str:
    """`value` and `font` are openpyxl's. Dates are written as ISO 8601, which no reader takes for another day."""
    from openpyxl.utils.escape import unescape

    match value:
        case list():
            # Rich text: plain strings in the cell's font, and pieces with a font of their own.
            pieces = ((piece, font) if isinstance(piece, str) else (piece.text or "", piece.font) for piece in value)
            return "".join(_font(own).show(unescape(text), differences) for text, own in pieces)
        case str():
            text = unescape(value)
        case bool():
            text = str(value)
        case int() | float():
            text = number_text(value, number_format, differences)
        case datetime.datetime() if value.time() == datetime.time():
            text = value.date().isoformat()
        case _:
            text = str(value)
    return _font(font).show(text, differences)


def number_text(number: float, number_format: str, differences: set[str]) -> str:
    """Leading zeros, digit masks and percentages are applied. Nothing is rounded away.

    >>> [number_text(*cell, set()) for cell in [(123, "00000"), (123456, '"P"00-0000'), (0.91, "0%"), (2.5, "0.00")]]
    ['00123', 'P12-3456', '91%', '2.50']
    """
    whole = isinstance(number, int) or number.is_integer()
    plain = str(int(number)) if whole else f"{number:.15g}"
    first_section = number_format.partition(";")[0]
    if first_section in ("General", "@"):
        return plain
    if whole and number >= 0 and _DIGIT_MASK.fullmatch(first_section):
        return _masked(plain, re.findall(f"0|{_LITERAL}", first_section))
    if fixed := _FIXED.fullmatch(first_section):
        exact = f"{number * (100 if fixed[2] else 1):.15g}"
        shown = f"{float(exact):.{len(fixed[1] or '')}f}"
        if float(shown) == float(exact):
            return shown + fixed[2]
        plain = exact + fixed[2]
    differences.add(UNFORMATTED)
    return plain


def _masked(digits: str, mask: list[str]) -> str:
    places = mask.count("0")
    digits = digits.zfill(places)
    # The first place takes the digits that the mask has no room for.
    spare = len(digits) - places + 1
    filling = iter([digits[:spare], *digits[spare:]])
    return "".join(next(filling) if part == "0" else part.strip('"').removeprefix("\\") for part in mask)


def _font(font: Any) -> Font:
    if font is None:
        return Font()
    name = getattr(font, "rFont", None) or font.name or ""
    return Font(name, raised=font.vertAlign == "superscript", struck=bool(font.strike))
