"""What Word and Excel files share: each is a zip of XML, opened by a library."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from inference.errors import InputError
from inference.formats.plumbing.markup import MarkupBudget
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sources import Source

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_TRANSITIONAL = rb"http://schemas.openxmlformats.org/\1/2006/"


def checked_package(source: Source, report: ImportReport, *, max_bytes: int, max_elements: int) -> io.BytesIO:
    """The file for a library to open: within the limits, without its pictures, and in the usual namespaces.

    Strict Open XML says the same things under other namespaces, which neither library knows.
    """
    archive = report.open_zip(source)
    parts = {part.filename: part for part in archive.infolist()}
    if sum(part.file_size for name, part in parts.items() if "/media/" not in name) > max_bytes:
        raise InputError(f"without its pictures it unpacks to more than the limit of {max_bytes >> 20} MB")
    budget, package = MarkupBudget(max_elements), io.BytesIO()
    with opening("an Office file"), zipfile.ZipFile(package, "w") as copy:
        for name, part in parts.items():
            data = b"" if "/media/" in name else archive.read(part)
            budget.spend(data)
            copy.writestr(name, _STRICT.sub(_TRANSITIONAL, data))
    return package


@contextmanager
def opening(kind: str) -> Iterator[None]:
    """Both libraries meet a damaged file with whatever exception comes first."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"it is damaged, or not {kind}") from error
