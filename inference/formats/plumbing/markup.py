"""Text inside XML."""

import re
from xml.etree import ElementTree

_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_safe(text: str) -> str:
    """Put a space for each character that XML cannot hold, such as a form feed, so that offsets stay true."""
    return _FORBIDDEN.sub(" ", text)


def xml_file(root: ElementTree.Element) -> bytes:
    # A parser would turn a raw carriage return into a line feed, or drop it.
    body = xml_safe(ElementTree.tostring(root, encoding="unicode")).replace("\r", "&#13;")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'.encode()
