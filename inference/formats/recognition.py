"""Telling a file's format from its first bytes and its extension."""

import re

from inference.errors import InputError
from inference.formats import xml_files
from inference.formats.plumbing.columns import id_candidates, plain, text_candidates

READ_FORMATS = (
    *("text", "docx", "csv", "tsv", "xlsx", "json", "jsonl", "brat", "label-studio", "doccano"),
    *("timeml", "i2b2", "anafora", "xmi", "fhir"),
)

_BY_SUFFIX = {
    ".txt": "text",
    ".text": "text",
    ".md": "text",
    ".docx": "docx",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".xml": "xml",
    ".tml": "xml",
    ".xmi": "xml",
    ".zip": "zip",
}
_PDF = "a PDF keeps no reliable text order; copy its text into a .txt or .docx file, and check it"
_IMAGE = "it is an image; run text recognition (OCR) on it, and import the text as .txt"
_OLD_OFFICE = "it is an older, password-protected or other office format; save it as .docx, .xlsx or .txt"
_ARCHIVE = "only .zip archives can be read; unpack it first"
_MARKUP = "its markup would become part of the text; save it as .txt or .docx"
_REFUSED_STARTS = {
    b"%PDF-": _PDF,
    b"\x89PNG": _IMAGE,
    b"\xff\xd8\xff": _IMAGE,
    b"GIF87a": _IMAGE,
    b"GIF89a": _IMAGE,
    b"II*\0": _IMAGE,
    b"MM\0*": _IMAGE,
    b"\xd0\xcf\x11\xe0": _OLD_OFFICE,
    b"{\\rtf": _OLD_OFFICE,
    b"\x1f\x8b": _ARCHIVE,
}
_REFUSED_SUFFIXES = {
    f".{suffix}": advice
    for suffixes, advice in (
        ("pdf", _PDF),
        ("png jpg jpeg gif tif tiff bmp webp heic svg", _IMAGE),
        ("doc xls odt ods rtf pages numbers ppt pptx", _OLD_OFFICE),
        ("gz tgz tar bz2 xz 7z rar", _ARCHIVE),
        ("html htm graphml", _MARKUP),
    )
    for suffix in suffixes.split()
}
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_HEADER_CHARACTERS = 5_000
_OFFICE_PARTS = {b"word/document.xml": "docx", b"xl/workbook.xml": "xlsx"}


def is_known(suffix: str) -> bool:
    """Whether a file in a folder or a zip is meant as a document, even one that we must refuse."""
    return not suffix or suffix in _BY_SUFFIX or suffix in _REFUSED_SUFFIXES


def recognise(suffix: str, data: bytes, chosen: str | None) -> str:
    """One of READ_FORMATS, "xml" or "zip". A chosen format applies to what is inside a zip."""
    for start, advice in _REFUSED_STARTS.items():
        if data.startswith(start):
            raise InputError(advice)
    if not data.strip():
        raise InputError("it is empty")
    named = _BY_SUFFIX.get(suffix)
    if suffix in _REFUSED_SUFFIXES and not chosen:
        raise InputError(_REFUSED_SUFFIXES[suffix])
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        if named in ("docx", "xlsx"):
            return named
        return next((format for part, format in _OFFICE_PARTS.items() if named != "zip" and part in data), "zip")
    if chosen:
        return chosen
    # An export keeps its format whatever name it is given.
    return "text" if named is None or (named == "zip" and data.startswith((b"{", b"["))) else named


def recognise_text(text: str, text_column: str | None) -> str:
    """What a .txt really holds. Excel's “Unicode Text” and many a database's dump are tables under that extension."""
    if _JSON_START.match(text):
        return "json"
    if xml_files.recognises(text):
        return "xml"
    first_line = re.split("[\r\n]", text[:_HEADER_CHARACTERS].lstrip())[0]
    names = re.split("[\t,;|]", first_line)
    # A note may well begin with “Report ID” and “Report”, so only a name that says “text” counts.
    texts = [name for name in text_candidates(names, text_column) if text_column or plain(name).endswith("text")]
    tabbed = "\t" in first_line
    if (
        len(names) > 1
        and texts
        and (text_column or id_candidates(names, None) or (tabbed and plain(texts[0]) == "text"))
    ):
        return "tsv" if tabbed else "csv"
    return "text"
