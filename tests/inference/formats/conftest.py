import io
import json
import zipfile

import pytest

from inference.formats.plumbing.report import ReadOptions
from inference.formats.plumbing.sources import Source
from inference.formats.reading import read_all


def as_bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


@pytest.fixture
def read():
    """Reads {name: bytes, text or JSON data} as an upload, and gives the report."""
    return lambda files, **options: read_all(
        [Source.from_bytes(name, as_bytes(content)) for name, content in files.items()], ReadOptions(**options)
    )


@pytest.fixture
def documents(read):
    """The same for files that must have no fault; gives the documents."""

    def read_clean(files, **options):
        report = read(files, **options)
        assert report.faults == []
        return list(report.documents.values())

    return read_clean


@pytest.fixture
def faults(read):
    return lambda files, **options: [str(fault) for fault in read(files, **options).faults]


@pytest.fixture
def zipped():
    def pack(files, method=zipfile.ZIP_DEFLATED):
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", method) as archive:
            for name, content in files.items():
                archive.writestr(name, as_bytes(content))
        return stream.getvalue()

    return pack
