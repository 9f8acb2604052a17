"""Word documents: the text that a reader sees in the body.

python-docx opens the file, and the text is gathered here. Its own `.text`, mammoth and docx2python all miss formatting
that comes from a style, so they read 10⁹ as 109 and 5 µg as 5 mg, and include hidden text.
"""

from typing import Any

from inference import limits
from inference.formats.plain_text import add_text, unify_line_ends
from inference.formats.plumbing import fonts
from inference.formats.plumbing.markup import local_name
from inference.formats.plumbing.office import checked_package, opening
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sources import Source
from inference.formats.plumbing.word_lists import Lists
from inference.formats.plumbing.word_styles import Styles, W, is_on, value_at

# Deletions, formatting, and the second copy of a text box that is kept for old readers.
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "Fallback"}
# `den` and `sup` are an equation's denominator and exponent.
_BEGINS_WITH = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "den": "/", "sup": "^"}
_WARNINGS = {
    ("ins", "del", "moveTo"): "it has tracked changes; it is read as if all were accepted",
    ("footnoteReference", "endnoteReference"): "its footnotes and endnotes are not imported",
    ("commentReference",): "its comments are not imported",
    ("altChunk",): "it embeds another file, whose text is not imported; open it in Word and save it again",
    ("drawing", "pict", "object"): "its pictures, charts and embedded objects are not imported",
}


def read(source: Source, report: ImportReport) -> None:
    """A line for each paragraph and each row of a table, with tabs between the cells."""
    import docx
    from docx.parts.hdrftr import FooterPart, HeaderPart
    from docx.parts.numbering import NumberingPart

    package = checked_package(source, report, max_bytes=limits.MAX_WORD_BYTES, max_elements=limits.MAX_WORD_ELEMENTS)
    with opening("a Word document"):
        document = docx.Document(package)
        body, parts = document.element.body, list(document.part.related_parts.values())
        numbering = next((part.element for part in parts if isinstance(part, NumberingPart)), None)
        styles = Styles(document.styles.element)
        reader = _Reader(styles, Lists(numbering, styles))
        text = reader.within(body).removesuffix("\n")
        differences = sorted(reader.differences)
        if any(reader.within(part.element).strip() for part in parts if isinstance(part, HeaderPart | FooterPart)):
            report.warn(source.name, "its headers and footers are not imported")
        present = [warning for tags, warning in _WARNINGS.items() if _has(body, tags)]
    for warning in present + differences:
        report.warn(source.name, warning)
    add_text(report.file_id(source.stem), unify_line_ends(text), {}, source.name, report)


def _has(body: Any, tags: tuple[str, ...]) -> bool:
    return next(body.iter(*(W + tag for tag in tags)), None) is not None


class _Reader:
    def __init__(self, styles: Styles, lists: Lists) -> None:
        self._styles, self._lists = styles, lists
        self.differences: set[str] = set()
        # Of the paragraph being read. Its text boxes are set aside, to follow it.
        self._style: str | None = None
        self._boxes: list[str] = []

    def within(self, element: Any) -> str:
        return "".join([self._text(child) for child in element.iterchildren("{*}*")])

    def _text(self, element: Any) -> str:
        match name := local_name(element):
            case "t":
                return element.text or ""
            case "sym":
                return self._symbol(element)
            case "ffData":
                return _form_value(element)
            case "r":
                text = self.within(element)
                return text and self._styles.font(element.find(f"{W}rPr"), self._style).show(text, self.differences)
            case "p" if element.tag == f"{W}p":
                return self._paragraph(element)
            case "tc":
                return self.within(element).removesuffix("\n") + "\t"
            case "tr":
                return "" if element.find(f"{W}trPr/{W}del") is not None else self.within(element).rstrip("\t") + "\n"
            case "txbxContent":
                box = self.within(element)
                self._boxes.append(box)
                return ""
        return "" if name in _UNSEEN else _BEGINS_WITH.get(name, "") + self.within(element)

    def _paragraph(self, paragraph: Any) -> str:
        """One whose end mark is deleted or hidden runs on into the next, and has no number."""
        outer = self._style, self._boxes
        self._style, self._boxes = self._styles.of_paragraph(paragraph), []
        mark = paragraph.find(f"{W}pPr/{W}rPr")
        runs_on = self._styles.font(mark, self._style).hidden or (mark is not None and _has(mark, ("del", "moveFrom")))
        text = self.within(paragraph) if runs_on else f"{self._lists.label(paragraph)}{self.within(paragraph)}\n"
        text += "".join(self._boxes)
        self._style, self._boxes = outer
        return text

    def _symbol(self, symbol: Any) -> str:
        code = int(symbol.get(f"{W}char", "0"), 16)
        if symbol.get(f"{W}font") == "Symbol" and code in fonts.SYMBOL_FONT:
            return fonts.SYMBOL_FONT[code]
        self.differences.add(fonts.PICTURES)
        return fonts.UNKNOWN_SYMBOL


def _form_value(field: Any) -> str:
    """What a drop-down or a tick box of a form shows. A text field's value is in ordinary runs."""
    if (choices := field.find(f"{W}ddList")) is not None:
        entries = [entry.get(f"{W}val", "") for entry in choices.iterchildren(f"{W}listEntry")]
        chosen = int(value_at(choices, "result") or value_at(choices, "default") or 0)
        return entries[chosen] if 0 <= chosen < len(entries) else ""
    if (box := field.find(f"{W}checkBox")) is not None:
        state = box.find(f"{W}checked")
        return "☒" if is_on(box.find(f"{W}default") if state is None else state) else "☐"
    return ""
