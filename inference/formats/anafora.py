"""Anafora, as the THYME corpus uses it: a text file, and an XML file for each schema and annotator."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from inference.corpus import Document
from inference.formats.plumbing.events import (
    CREATION_TIME,
    DATE,
    PATIENT,
    THYME,
    EventLink,
    Events,
    Mention,
    add_projected,
    date_in,
    offsets_in,
)
from inference.formats.plumbing.markup import parse_xml
from inference.formats.plumbing.offsets import Counting
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sources import Source, decode

_FILE_NAME = re.compile(r"(?P<note>.+)\.[^.]+\.(?P<annotator>[^.]+)\.(?P<state>completed|inprogress)\.xml")
_THYME_NOTE = re.compile(r"(ID\d+)_[a-z]+_\w+")
_TIMES = ("TIMEX3", "SECTIONTIME", "DOCTIME")


def note_of(file_name: str) -> str | None:
    """
    >>> note_of("ID001_clinic_001.Temporal-Relation.gold.completed.xml")
    'ID001_clinic_001'
    """
    found = _FILE_NAME.fullmatch(file_name)
    return found["note"] if found else None


def pair_up(sources: list[Source]) -> dict[Source, list[Source]]:
    """Each text that has XML files, with those. THYME's texts come in other folders than its annotations."""
    annotated = [(source, note) for source in sources if (note := note_of(source.path.name))]
    texts = defaultdict(list)
    for source in sources if annotated else ():
        texts[source.path.name.removesuffix(".txt")].append(source)
    pairs = defaultdict(list)
    for source, note in annotated:
        beside = [text for text in texts[note] if text.path.parent == source.path.parent]
        if beside or len(texts[note]) == 1:
            pairs[(beside or texts[note])[0]].append(source)
    return pairs


def read(text_file: Source, xml_files: list[Source], report: ImportReport) -> None:
    """Of the files with temporal links, gold is taken before an annotator's, and finished work before unfinished."""
    text, note = report.decode(report.load(text_file).read()), text_file.path.name.removesuffix(".txt")
    read = []
    for file in xml_files:
        with report.attempt(file.name):
            read.append((file, _events(parse_xml(decode(report.load(file).read(), report.options.encoding)[0]))))
    if not read:
        return
    file, events = max(read, key=lambda each: _preference(*each))
    for other, _ in read:
        if other is not file:
            report.warn(other.name, "another XML file of the same note is read, so this one is ignored")
    meta = {PATIENT: found[1]} if (found := _THYME_NOTE.fullmatch(note)) else {}
    countings = [Counting(text, utf16=True, crlf_once=once) for once in (False, True)] + [Counting(text, lead=1)]
    with report.attempt(file.name):
        events.locate(text, countings)
        if (created := events.mentions.get(CREATION_TIME)) and created.span:
            meta[DATE] = text[slice(*created.span)]
        add_projected(Document(note, text, meta), events, file.name, report)


def _preference(file: Source, events: Events) -> tuple[bool, ...]:
    *_, annotator, state, _ = file.path.name.split(".")
    return any(link.stated for link in events.links), annotator == "gold", state == "completed"


def _events(root: Element) -> Events:
    events = Events(THYME)
    # Links may name the document's time by its own id.
    aliases = {}
    for entity in root.iterfind("annotations/entity"):
        name, type, span = entity.findtext("id", ""), entity.findtext("type"), offsets_in(entity.findtext("span"))
        if type == "DOCTIME":
            aliases[name], name = CREATION_TIME, CREATION_TIME
        if type in _TIMES:
            events.mentions[name] = Mention(span, True, date_in(entity.findtext("properties/Value")))
        elif type == "EVENT":
            events.mentions[name] = Mention(span)
            if relation := entity.findtext("properties/DocTimeRel"):
                events.links.append(EventLink(name, relation, CREATION_TIME, stated=False))
    for link in root.iterfind("annotations/relation[type='TLINK']/properties"):
        source, type, target = (link.findtext(key) or "?" for key in ("Source", "Type", "Target"))
        events.links.append(EventLink(aliases.get(source, source), type, aliases.get(target, target)))
    return events
