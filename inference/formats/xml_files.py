"""XML of any kind. Each file is recognised by its root element."""

import re

from inference.errors import InputError
from inference.formats import i2b2, timeml, xmi
from inference.formats.plumbing.markup import local_name, parse_xml
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sources import Source

_READERS = {"timeml": timeml.read, "i2b2": i2b2.read, "xmi": xmi.read}
_BY_ROOT = {"TimeML": "timeml", i2b2.ROOT: "i2b2", "XMI": "xmi"}
_KNOWN_START = re.compile(rf"\s*(?:<[?!][^>]*>\s*)*<(?:\w+:)?(?:{'|'.join(_BY_ROOT)})[\s>]")
# UIMA's and Anafora's descriptions of a scheme, which come with their corpora.
_SCHEMES = ("typeSystemDescription", "schema")


def recognises(text: str) -> bool:
    return bool(_KNOWN_START.match(text[:5_000]))


def read(text: str, source: Source, report: ImportReport) -> None:
    root = parse_xml((i2b2.mended(text) if f"<{i2b2.ROOT}" in text[:5_000] else text).lstrip())
    name = local_name(root)
    if name in _SCHEMES:
        report.warn(source.name, "it describes an annotation scheme, so it is ignored")
    elif name == "data" and root.find("annotations") is not None:
        report.file.format = "anafora"
        raise InputError(
            "Anafora annotations need their text: for NAME.SCHEMA.ANNOTATOR.completed.xml, a file NAME or NAME.txt"
        )
    elif format := _BY_ROOT.get(name, report.options.format if report.options.format in _READERS else None):
        report.file.format = format
        _READERS[format](root, source, report)
    else:
        raise InputError(
            "it is XML, but not TimeML, i2b2, Anafora or UIMA XMI, and its markup would become part of the text; "
            "save it as .txt or .docx"
        )
