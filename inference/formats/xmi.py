"""UIMA XMI, as WebAnno and INCEpTION write it, with the events and links of E3C. Offsets are UTF-16 units."""

from xml.etree.ElementTree import Element

from inference.corpus import Document
from inference.errors import InputError
from inference.formats.plumbing.events import (
    CREATION_TIME,
    THYME,
    EventLink,
    Events,
    Mention,
    add_projected,
    date_in,
    offsets_in,
)
from inference.formats.plumbing.markup import local_name
from inference.formats.plumbing.offsets import Counting
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sources import Source

_ID = "{http://www.omg.org/XMI}id"
# `docTime` is when the report was published, often years after the case, so it is not the document's “date”.
_META = {
    "docTime": "published",
    "docAuthor": "authors",
    "docSource": "source",
    "docDOI": "doi",
    "docUrl": "url",
    "docLicense": "licence",
    "docLanguage": "language",
}


def read(root: Element, source: Source, report: ImportReport) -> None:
    sofas = [element for element in root if local_name(element) == "Sofa" and element.get("sofaString")]
    if not sofas:
        raise InputError("it holds no text: no Sofa has a sofaString")
    sofa = next((each for each in sofas if each.get("sofaID") == "_InitialView"), sofas[0])
    if len(sofas) > 1:
        report.warn(source.name, f"it has several views; only the text of “{sofa.get('sofaID', '')[:40]}” is read")
    text = sofa.get("sofaString", "")
    about = next((element.attrib for element in root if local_name(element) == "METADATA"), {})
    meta = {name: about[key] for key, name in _META.items() if about.get(key)}
    document = Document(about.get("docName", "").strip() or report.file_id(source.stem), text, meta)
    add_projected(document, _events(root, sofa.get(_ID)), source.name, report, [Counting(text, utf16=True)])


def _events(root: Element, sofa: str | None) -> Events:
    events, by_id = Events(THYME), {element.get(_ID): element for element in root}
    for element in root:
        kind, name = local_name(element), element.get(_ID, "")
        if kind not in ("EVENT", "TIMEX3") or element.get("sofa", sofa) != sofa:
            continue
        span = offsets_in(f"{element.get('begin', 0)} {element.get('end')}")
        events.mentions[name] = Mention(span, kind == "TIMEX3", date_in(element.get("value")))
        if relation := element.get("docTimeRel"):
            events.links.append(EventLink(name, relation, CREATION_TIME, stated=False))
        for link_id in f"{element.get('TLINK', '')} {element.get('timexLink', '')}".split():
            link = by_id[link_id].attrib if link_id in by_id else {}
            events.links.append(EventLink(name, link.get("role", ""), link.get("target", "?")))
    return events
