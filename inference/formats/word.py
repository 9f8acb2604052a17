"""Word documents: the text that a reader sees in the body.

python-docx's own `.text` drops insertions, symbols and raised digits, so that 5 µg is 5 g and 10⁹ is 109.
"""

import io
from typing import Any

from inference import limits
from inference.errors import InputError
from inference.formats.plain_text import add_text, unify_line_ends
from inference.formats.plumbing.office import check_unpacked_size, opening
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sources import Source

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Deletions, formatting, and the second copy of a text box that is kept for old readers.
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "Fallback"}
# `den` and `sup` are an equation's denominator and exponent.
_BEGINS_WITH = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "den": "/", "sup": "^"}
_RAISED = str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")
_SYMBOL_ROWS = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…",
    0xD2: "®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
}
# Word stores a character of the Symbol font as its code in that font, or as U+F000 plus that.
_SYMBOL_FONT = {
    base + code: character
    for first, row in _SYMBOL_ROWS.items()
    for code, character in enumerate(row, first)
    for base in (0, 0xF000)
}
_WARNINGS = {
    ".//w:ins | .//w:del | .//w:moveTo": "it has tracked changes; it is read as if all were accepted",
    ".//w:footnoteReference | .//w:endnoteReference": "its footnotes and endnotes are not imported",
    ".//w:sym[@w:font != 'Symbol']": "it has symbols from a picture font, such as tick boxes; each becomes \ufffd",
    ".//w:altChunk": "it embeds another file, whose text is not imported; open it in Word and save it again",
}


def read(source: Source, report: ImportReport) -> None:
    """A line for each paragraph and each row of a table, with tabs between the cells."""
    import docx
    from docx.parts.hdrftr import FooterPart, HeaderPart

    check_unpacked_size(source, report, limits.MAX_WORD_BYTES)
    with opening("a Word document"):
        document = docx.Document(io.BytesIO(source.read()))
        body = document.element.body
        if body.xpath("count(.//w:p)") > limits.MAX_DOCUMENT_CHARACTERS:
            raise InputError(f"it has more than the limit of {limits.MAX_DOCUMENT_CHARACTERS:,} characters")
        text = _within(body, []).removesuffix("\n")
        margins = [part for part in document.part.related_parts.values() if isinstance(part, HeaderPart | FooterPart)]
        if any(_within(part.element, []).strip() for part in margins):
            report.warn(source.name, "its headers and footers are not imported")
    for path, warning in _WARNINGS.items():
        if body.xpath(path):
            report.warn(source.name, warning)
    add_text(source.stem, unify_line_ends(text), {}, source.name, report)


def _within(element: Any, boxes: list[str]) -> str:
    return "".join([_text(child, boxes) for child in element.iterchildren("{*}*")])


def _text(element: Any, boxes: list[str]) -> str:
    """Text boxes are set aside in `boxes`, to follow the paragraph that they are anchored in."""
    name = element.tag.rpartition("}")[2]
    match name:
        case "t":
            return element.text or ""
        case "sym":
            code = int(element.get(f"{_W}char", "0"), 16)
            return _SYMBOL_FONT.get(code, "\ufffd") if element.get(f"{_W}font") == "Symbol" else "\ufffd"
        case "r":
            return _as_formatted(_within(element, boxes), element.find(f"{_W}rPr"))
        case "p" if element.tag == f"{_W}p":
            own_boxes: list[str] = []
            end = "\n" if element.find(f"{_W}pPr/{_W}rPr/{_W}del") is None else ""
            return _within(element, own_boxes) + end + "".join(own_boxes)
        case "tc":
            return _within(element, boxes).removesuffix("\n") + "\t"
        case "tr":
            deleted = element.find(f"{_W}trPr/{_W}del") is not None
            return "" if deleted else _within(element, boxes).rstrip("\t") + "\n"
        case "txbxContent":
            boxes.append(_within(element, []))
            return ""
    return "" if name in _UNSEEN else _BEGINS_WITH.get(name, "") + _within(element, boxes)


def _as_formatted(text: str, properties: Any) -> str:
    if properties is None:
        return text
    if properties.find(f"{_W}rFonts[@{_W}ascii='Symbol']") is not None:
        text = text.translate(_SYMBOL_FONT)
    if properties.find(f"{_W}vertAlign[@{_W}val='superscript']") is not None:
        text = text.translate(_RAISED)
    hidden = properties.find(f"{_W}vanish")
    return text if hidden is None or hidden.get(f"{_W}val") in ("0", "false", "off") else ""
