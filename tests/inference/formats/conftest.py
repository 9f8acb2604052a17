import io
import json
import zipfile

import pytest

from inference.formats.findings import ReadOptions
from inference.formats.reading import read_all
from inference.formats.sources import Source


def as_bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


@pytest.fixture
def read():
    """Reads {name: bytes, text or JSON data} as an upload, and gives the findings."""
    return lambda files, **options: read_all(
        [Source.from_bytes(name, as_bytes(content)) for name, content in files.items()], ReadOptions(**options)
    )


@pytest.fixture
def documents(read):
    """The same for files that must have no fault; gives the documents."""

    def read_clean(files, **options):
        findings = read(files, **options)
        assert findings.faults == []
        return list(findings.documents.values())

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
