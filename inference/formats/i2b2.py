"""The XML of the 2012 i2b2 challenge on temporal relations: a discharge summary, then tags that point into it."""

import re
from xml.etree.ElementTree import Element

from inference.corpus import Document
from inference.errors import InputError
from inference.formats.plumbing import events as links
from inference.formats.plumbing.events import EventLink, Events, Mention, add_projected, date_in, offsets_in
from inference.formats.plumbing.offsets import Counting
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sources import Source

ROOT = "ClinicalNarrativeTemporalAnnotation"
# The release has these beside each file, with the same content in other forms.
COMPANIONS = (".txt", ".extent", ".tlink")
_TYPES = {
    "BEFORE": links.BEFORE,
    "AFTER": links.AFTER,
    "DURING": links.INCLUDED,
    **dict.fromkeys(("BEFORE_OVERLAP", "ENDED_BY"), links.INCLUDES),
    **dict.fromkeys(("SIMULTANEOUS", "BEGUN_BY"), links.TOGETHER),
    "OVERLAP": links.OVERLAP,
}
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\dA-Fa-f]+);)")


def mended(xml: str) -> str:
    """The corpus has bare ampersands in the attributes that follow its text."""
    text, end, tags = xml.rpartition("]]>")
    return text + end + _BARE_AMPERSAND.sub("&amp;", tags)


def read(root: Element, source: Source, report: ImportReport) -> None:
    """The document's date is the discharge, at which a summary is written."""
    text = root.findtext("TEXT")
    if text is None:
        raise InputError("it has no TEXT element")
    events, meta = Events(_TYPES), {}
    for tag in root.iterfind("TAGS/*"):
        name, span = tag.get("id", ""), offsets_in(f"{tag.get('start')} {tag.get('end')}")
        if tag.tag == "EVENT":
            events.mentions[name] = Mention(span)
        elif tag.tag == "TIMEX3":
            events.mentions[name] = Mention(span, True, date_in(tag.get("val")))
        elif tag.tag == "SECTIME":
            date, kind = date_in(tag.get("dvalue")), tag.get("type", "").capitalize()
            # Links name a section's time by its id or by its kind.
            events.mentions[name] = events.mentions[kind] = Mention(span, True, date)
            if date and kind in ("Admission", "Discharge"):
                meta[kind.lower()] = str(date)
        elif tag.tag == "TLINK":
            events.links.append(EventLink(tag.get("fromID", "?"), tag.get("type", ""), tag.get("toID", "?")))
    if meta:
        meta[links.DATE] = meta.get("discharge") or meta["admission"]
    document = Document(report.file_id(source.stem), text, meta)
    add_projected(document, events, source.name, report, [Counting(text), Counting(text, lf_twice=True)])
