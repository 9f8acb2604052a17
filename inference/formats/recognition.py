"""Telling a file's format from its first bytes and its extension."""

import re

from inference.errors import InputError

READ_FORMATS = ("text", "docx", "csv", "tsv", "xlsx", "json", "jsonl", "brat", "label-studio", "doccano")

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
        ("html htm xml tml graphml", _MARKUP),
    )
    for suffix in suffixes.split()
}
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"')


def is_known(suffix: str) -> bool:
    """Whether a file in a folder or a zip is meant as a document, even one that we must refuse."""
    return not suffix or suffix in _BY_SUFFIX or suffix in _REFUSED_SUFFIXES


def recognise(suffix: str, data: bytes, chosen: str | None) -> str:
    """One of READ_FORMATS, or "zip". A chosen format applies to what is inside a zip."""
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
        return chosen if chosen in ("docx", "xlsx") and named != "zip" else "zip"
    if chosen:
        return chosen
    if named in (None, "text", "zip") and _JSON_START.match(data):
        return "json"
    return named or "text"
