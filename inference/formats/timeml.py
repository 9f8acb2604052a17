"""TimeML 1.2.1, laid out as in TempEval-3. We write an EVENT for each segment and a BEFORE link for each edge."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

import msgspec

from inference.corpus import Document, Labelling, Status
from inference.errors import InputError
from inference.formats.corpus_json import edges_of
from inference.formats.plumbing import events as links
from inference.formats.plumbing.events import EventLink, Events, Mention, add_projected, date_in
from inference.formats.plumbing.json_syntax import parse_json
from inference.formats.plumbing.markup import local_name, xml_file
from inference.formats.plumbing.report import UNNAMED_ANNOTATOR, ImportReport
from inference.formats.plumbing.sidecar import Author, Sidecar, sidecar_record
from inference.formats.plumbing.sources import Source
from inference.formats.schema import shaped
from inference.graph.annotation import Annotation
from inference.graph.times import Date, Distance, Time, Unit, parse_time

_TYPES = {
    **dict.fromkeys(("BEFORE", "IBEFORE"), links.BEFORE),
    **dict.fromkeys(("AFTER", "IAFTER"), links.AFTER),
    **dict.fromkeys(("INCLUDES", "ENDED_BY"), links.INCLUDES),
    **dict.fromkeys(("IS_INCLUDED", "ENDS"), links.INCLUDED),
    **dict.fromkeys(("SIMULTANEOUS", "IDENTITY", "BEGINS", "BEGUN_BY"), links.TOGETHER),
    **dict.fromkeys(("DURING", "DURING_INV", "VAGUE", "OVERLAP"), links.OVERLAP),
}
# TimeML requires these, and the scheme does not annotate them. Its versions share only some values of `pos`.
_UNANNOTATED = {"pos": "VERB", "tense": "NONE", "aspect": "NONE", "polarity": "POS"}
_COMMENT = "BEFORE here means only that one segment starts before the other starts."
_OUR_COMMENT = re.compile(rf"Document (.{{1,255}}), annotated by (.{{1,150}})\. {re.escape(_COMMENT)}")
_CENTRAL = "The central event"
_UNKNOWN_DATE = "XXXX-XX-XX"
_NOT_TEXT = ("DOCID", "DOCNO", "DCT", "EXTRAINFO", "LASTEXTRAINFO")


def read(root: Element, source: Source, report: ImportReport) -> None:
    """A file of ours gives its own segments back. Any other has its links projected onto the model's."""
    text, spans = _text_and_spans(root)
    events = _events(root, spans)
    created = (each for each in root.iter("TIMEX3") if each.get("functionInDocument") == "CREATION_TIME")
    date = next((date_in(each.get("value")) for each in created), None)
    meta = {links.DATE: str(date)} if date else {}
    if ours := _OUR_COMMENT.fullmatch(root.get("comment", "")):
        extra = root.findtext("EXTRAINFO")
        sidecar = shaped(parse_json(extra), Sidecar) if extra else Sidecar()
        document = replace(sidecar.document(ours[1], text, {} if extra else meta), date=date)

        def read_labelling() -> Labelling:
            # Release 0.1.0 named the status only in the folder.
            folder = source.folder.removesuffix("-segments").removesuffix("-order")
            status = next((each for each in Status if folder.endswith(f"-{each}")), Status.SUBMITTED)
            author = Author(source.folder or UNNAMED_ANNOTATOR) if extra else Author(ours[2], status)
            return sidecar.labelling(_segments(root, text, events), author, source.name, report)

        report.add(source.name, document, [(source.name, read_labelling)])
        return
    stated = (root.findtext(".//DOCID") or root.findtext(".//DOCNO") or "").strip()
    add_projected(Document(stated or report.file_id(source.stem), text, meta), events, source.name, report)


def _text_and_spans(root: Element) -> tuple[str, dict[Element, tuple[int, int]]]:
    """The character data of TEXT or, without one, of the file; and where each element lies in it."""
    body = root.find(".//TEXT")
    pieces: list[str] = []
    spans: dict[Element, tuple[int, int]] = {}
    length = 0
    # Each element is met twice: with no start on the way in, and with its start on the way out.
    top = root if body is None else body
    stack: list[tuple[Element, int | None]] = [(top, None)]
    while stack:
        element, start = stack.pop()
        if start is not None:
            spans[element] = (start, length)
            piece = "" if element is top else element.tail or ""
        elif local_name(element) in _NOT_TEXT:
            piece = element.tail or ""
        else:
            stack += [(element, length), *((child, None) for child in reversed(element))]
            piece = element.text or ""
        pieces.append(piece)
        length += len(piece)
    return "".join(pieces), spans


def _events(root: Element, spans: dict[Element, tuple[int, int]]) -> Events:
    events = Events(_TYPES)
    for event in root.iter("EVENT"):
        # In ISO-TimeML an EVENT is its own instance.
        for name in filter(None, (event.get("eid"), event.get("eiid"))):
            events.mentions[name] = Mention(spans.get(event))
    for time in root.iter("TIMEX3"):
        events.mentions[time.get("tid", "")] = Mention(spans.get(time), True, date_in(time.get("value")))
    for instance in root.iter("MAKEINSTANCE"):
        if mention := events.mentions.get(instance.get("eventID", "")):
            events.mentions[instance.get("eiid", "")] = mention
    for link in root.iter("TLINK"):
        source = link.get("eventInstanceID") or link.get("eventID") or link.get("timeID") or "?"
        target = link.get("relatedToEventInstance") or link.get("relatedToEvent") or link.get("relatedToTime") or "?"
        events.links.append(EventLink(source, link.get("relType", ""), target))
    return events


def _segments(root: Element, text: str, events: Events) -> Annotation:
    """The annotation that `render` wrote."""
    spans = sorted({mention.span for mention in events.mentions.values() if mention.span and not mention.is_time})
    position = {span: index for index, span in enumerate(spans)}
    index = {name: position[each.span] for name, each in events.mentions.items() if not each.is_time and each.span}
    times = dict(_times(root))
    edges, timed = [], {}
    for source, type, target, _ in events.links:
        if source in index and target in index and type in ("BEFORE", "AFTER"):
            edges.append((index[source], index[target])[:: 1 if type == "BEFORE" else -1])
        elif source in index and target in events.mentions and type == "BEGUN_BY":
            timed[index[source]] = times.get(target)
        else:
            raise InputError(
                f"the link from {source[:40]} to {target[:40]} is not one that an annotation here can hold"
            )
    central = next(
        (index.get(each.get("eid", "")) for each in root.iter("EVENT") if each.get("comment") == _CENTRAL), None
    )
    return Annotation(text, spans, edges, times=timed, central=central)


def _times(root: Element) -> Iterator[tuple[str, Time]]:
    """The dates, and the points that a duration sets at a distance from the central event."""
    for time in root.iter("TIMEX3"):
        value, anchor = time.get("value", ""), time.get("anchorTimeID")
        if time.get("type") == "DURATION":
            after = time.get("beginPoint") == anchor
            yield time.get("endPoint" if after else "beginPoint", ""), parse_time(value if after else f"-{value}")
        elif date := date_in(value):
            yield time.get("tid", ""), date


def render(document: Document, labelling: Labelling, *, closure: bool = False) -> bytes:
    """The character data of TEXT is exactly the document's text."""
    annotation = labelling.annotation
    root = Element("TimeML", comment=f"Document {document.id}, annotated by {labelling.annotator}. {_COMMENT}")
    SubElement(root, "DOCID").text = document.id
    created = _date_attributes("t0", document.date or date_in(str(document.meta.get(links.DATE, ""))))
    creation = {"temporalFunction": "false", "functionInDocument": "CREATION_TIME"}
    SubElement(SubElement(root, "DCT"), "TIMEX3", created | creation).text = created["value"]
    sidecar = msgspec.json.encode(sidecar_record(document, labelling, times=False)).decode()
    # As JSON escapes, the two characters that XML cannot hold and JSON leaves raw.
    SubElement(root, "EXTRAINFO").text = sidecar.replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")
    starts = _write_text(SubElement(root, "TEXT"), annotation)
    for number in range(1, len(annotation.segments) + 1):
        SubElement(root, "MAKEINSTANCE", {"eiid": f"ei{number}", "eventID": f"e{number}", **_UNANNOTATED})
    related = [(a, "BEFORE", {"relatedToEventInstance": f"ei{b + 1}"}) for a, b in edges_of(annotation, closure)]
    related += [(index, "BEGUN_BY", {"relatedToTime": name}) for index, name in starts.items()]
    for number, (index, type, target) in enumerate(related, 1):
        SubElement(root, "TLINK", {"lid": f"l{number}", "relType": type, "eventInstanceID": f"ei{index + 1}", **target})
    # TempEval's scorer reads a line at a time.
    root.text = "\n"
    for child in root:
        child.tail = "\n"
    return xml_file(root)


def _write_text(body: Element, annotation: Annotation) -> dict[int, str]:
    """Gives the id of the TIMEX3 at which each timed segment begins.

    A TIMEX3 cannot be inside an EVENT, so it is empty and stands just ahead. A distance is a DURATION between two
    points of unknown date: the segment's and the central event's.
    """
    text, size, central = annotation.text, len(annotation.segments), annotation.central
    body.text = text[: annotation.segments[0].start]
    anchor = f"t{2 * size + 1 if central is None else central + 1}"
    counted = any(isinstance(time, Distance) for time in annotation.times)
    if counted and central is None:
        SubElement(body, "TIMEX3", _date_attributes(anchor, None))
    starts = {}
    for index, (start, next_start) in enumerate(pairwise([*(each.start for each in annotation.segments), len(text)])):
        time, name, end = annotation.times[index], f"t{index + 1}", annotation.segments[index].end
        if time or (counted and index == central):
            starts[index] = name
            SubElement(body, "TIMEX3", _date_attributes(name, time if isinstance(time, Date) else None))
        if isinstance(time, Distance):
            first, last = (name, anchor) if time.amount < 0 else (anchor, name)
            points = {"beginPoint": first, "endPoint": last, "anchorTimeID": anchor}
            SubElement(body, "TIMEX3", points, tid=f"t{size + index + 1}", type="DURATION", value=str(time).lstrip("-"))
        event = SubElement(body, "EVENT", {"eid": f"e{index + 1}", "class": "OCCURRENCE"})
        event.text, event.tail = text[start:end], text[end:next_start]
        if index == central:
            event.set("comment", _CENTRAL)
    return starts


def _date_attributes(name: str, date: Date | None) -> dict[str, str]:
    type = "TIME" if date and date.precision.days < Unit.DAY.days else "DATE"
    return {"tid": name, "type": type, "value": str(date or _UNKNOWN_DATE)}
