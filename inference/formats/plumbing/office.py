"""What Word and Excel files share: each is a zip of XML, opened by a library."""

from collections.abc import Iterator
from contextlib import contextmanager

from inference.errors import InputError
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sources import Source


def check_unpacked_size(source: Source, report: ImportReport, limit: int) -> None:
    parts = report.open_zip(source).infolist()
    if sum(part.file_size for part in parts if "/media/" not in part.filename) > limit:
        raise InputError(f"without its pictures it unpacks to more than the limit of {limit >> 20} MB")


@contextmanager
def opening(kind: str) -> Iterator[None]:
    """Both libraries meet a damaged file with whatever exception comes first."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"it is damaged, or not {kind}") from error
