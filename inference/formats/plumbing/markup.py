"""XML: parsing it within the limits, and writing text inside it."""

import re
from xml.etree import ElementTree

from inference import limits
from inference.errors import InputError

_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class MarkupBudget:
    """Counts elements and attributes before they are parsed, because parsing is what costs the time and memory."""

    def __init__(self, elements: int) -> None:
        self._limit, self._elements, self._attributes = elements, 0, 0

    def spend(self, xml: bytes) -> None:
        self._elements += xml.count(b"<") - xml.count(b"</")
        self._attributes += xml.count(b"=")
        if self._elements > self._limit or self._attributes > 2 * self._limit:
            raise InputError(
                f"it has more than the limit of {self._limit:,} XML elements, or twice as many attributes; "
                "copy what is needed into a new file"
            )


def parse_xml(text: str) -> ElementTree.Element:
    """Entities are refused, so a file can neither blow up nor reach outside itself."""
    import defusedxml.ElementTree

    MarkupBudget(limits.MAX_XML_ELEMENTS).spend(text.encode(errors="replace"))
    try:
        return defusedxml.ElementTree.fromstring(text)
    except defusedxml.DefusedXmlException:
        raise InputError("its XML declares entities, which are not read; save it without them") from None
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"it is not well-formed XML: {error}") from None


def local_name(element: ElementTree.Element) -> str:
    """The tag without its namespace."""
    return element.tag.rpartition("}")[2]


def xml_safe(text: str) -> str:
    """Put a space for each character that XML cannot hold, such as a form feed, so that offsets stay true."""
    return _FORBIDDEN.sub(" ", text)


def xml_file(root: ElementTree.Element) -> bytes:
    # A parser would turn a raw carriage return into a line feed, or drop it.
    body = xml_safe(ElementTree.tostring(root, encoding="unicode")).replace("\r", "&#13;")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'.encode()
