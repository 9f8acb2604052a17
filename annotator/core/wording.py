"""Pieces of the site's messages."""


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "document"), counted(1200, "held-out document")
    ('1 document', '1,200 held-out documents')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
