"""TimeML 1.2.1: an EVENT for each segment and a BEFORE link for each edge."""

from xml.etree.ElementTree import Element, SubElement

from inference.corpus import Document, Labelling
from inference.formats.corpus_json import edges_of
from inference.formats.plumbing.markup import xml_file

# The DTD requires these, and the scheme does not annotate them. Its versions share only some values of `pos`.
_UNANNOTATED = {"pos": "VERB", "tense": "NONE", "aspect": "NONE", "polarity": "POS"}
_COMMENT = "BEFORE here means only that one segment starts before the other starts."


def render(document: Document, labelling: Labelling, *, closure: bool = False) -> bytes:
    """The file's character data is exactly the document's text."""
    annotation, text = labelling.annotation, document.text
    root = Element("TimeML", comment=f"Document {document.id}, annotated by {labelling.annotator}. {_COMMENT}")
    root.text = text[: annotation.segments[0].start]
    following = (*annotation.cuts, len(text))
    for number, ((start, end), next_start) in enumerate(zip(annotation.segments, following, strict=True), 1):
        event = SubElement(root, "EVENT", {"eid": f"e{number}", "class": "OCCURRENCE"})
        event.text, event.tail = text[start:end], text[end:next_start]
    for number in range(1, len(annotation.segments) + 1):
        SubElement(root, "MAKEINSTANCE", {"eiid": f"ei{number}", "eventID": f"e{number}", **_UNANNOTATED})
    for number, (earlier, later) in enumerate(edges_of(annotation, closure), 1):
        ends = {"eventInstanceID": f"ei{earlier + 1}", "relatedToEventInstance": f"ei{later + 1}"}
        SubElement(root, "TLINK", {"lid": f"l{number}", "relType": "BEFORE", **ends})
    return xml_file(root)
