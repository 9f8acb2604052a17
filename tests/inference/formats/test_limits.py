import json
import os
import struct
import subprocess
import sys
import zipfile

import pytest

from inference import limits

# Reads each file with 600 MB of address space and 20 s of processor time, and prints its last fault.
CAPPED = """
import json, resource, sys
from pathlib import Path
from inference.formats.reading import ReadOptions, read_all
resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
files = Path(sys.argv[1]).iterdir()
print(json.dumps({file.name: read_all([file], ReadOptions()).faults[-1].message for file in files}))
"""


def with_stated_size(archive, size):
    """The zip of one file, claiming that it unpacks to `size`."""
    place = archive.index(b"PK\x01\x02") + 24
    return archive[:place] + struct.pack("<I", size) + archive[place + 4 :]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_input_past_each_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path, zipped):
    small = zipped({"a.txt": "a" * 10**7})
    deep = '{"text": "a", "meta": {"k": ' + "[" * 70 + "]" * 70 + "}}"
    segments = [{"start": 2 * index, "end": 2 * index + 1} for index in range(460)]
    edges = [[first, second] for first in range(230) for second in range(230, 460)]
    tangle = {"text": "a " * 460, "annotations": [{"segments": segments, "edges": edges}]}
    cases = {
        "cells.xlsx": (zipped({"xl/worksheets/sheet1.xml": b"<c/>" * 19_000_000}), "5,000,000 XML elements"),
        "runs.docx": (zipped({"word/document.xml": b"<w:r/>" * 4_000_000}), "1,000,000 XML elements"),
        "events.tml": (b"<TimeML>" + b"<EVENT/>" * 1_000_001, "1,000,000 XML elements"),
        "edges.json": (json.dumps(tangle).encode(), "52,900 edges that no others imply; the limit is 50,000"),
        "bomb.zip": (with_stated_size(small, 2**31), "passes the limit of 250 MB"),
        "bomb.xlsx": (with_stated_size(small, 150 << 20), "more than the limit of 100 MB"),
        "bomb.docx": (with_stated_size(small, 10**8), "more than the limit of 30 MB"),
        "member.zip": (with_stated_size(small, 220 << 20), "larger than the limit of 200 MB"),
        "liar.zip": (with_stated_size(small, 10), "damaged inside the zip"),
        "bzip2.zip": (zipped({"a.txt": "a"}, zipfile.ZIP_BZIP2), "unusual compression"),
        "deep.json": (deep.encode(), "deeper than the limit of 64"),
        "deeper.json": (b"[" * 10**6, "deeper than the limit of 64"),
        "wide.json": (b"[" + b"[]," * 11 * 10**6 + b"[]]", "10,000,000 arrays and objects"),
        "number.json": (b"[" + b"9" * 10**6 + b"]", "thousands of digits"),
        "long.txt": (b"a" * 10**7, "has 10,000,000 characters; the limit is 500,000"),
        "marks.txt": (b"a ##### " * 5_001, "5,001 segments; the limit is 5,000"),
        "wide.csv": (b"id,text\n" + b"," * 10**7, "more than the limit"),
        "faults.jsonl": (b"1\n" * 10**6, "reading stopped after 50,000 faults"),
        "huge.txt": (b"", "larger than the limit of 200 MB"),
    }
    for name, (data, _) in cases.items():
        (tmp_path / name).write_bytes(data)
    os.truncate(tmp_path / "huge.txt", 10**10)
    run = subprocess.run([sys.executable, "-c", CAPPED, tmp_path], capture_output=True, text=True, check=False)
    assert run.stderr == ""
    found = json.loads(run.stdout)
    assert {name: found[name] for name, (_, expected) in cases.items() if expected not in found[name]} == {}


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("MAX_DOCUMENTS", "may hold 2 documents"),
        ("MAX_ANNOTATIONS", "and 2 annotations"),
        ("MAX_FILES", "limit of 2 files"),
        ("MAX_UNPACKED_BYTES", "unpacked"),
    ],
)
def test_a_limit_on_the_whole_import_leaves_no_documents(read, zipped, monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 2)
    report = read({"a.zip": zipped(dict.fromkeys(["a.txt", "b.txt", "c.txt"], "a ##### b"))})
    assert report.documents == {}
    assert message in report.faults[0].message


def test_a_record_of_twenty_thousand_words_in_a_thousand_segments_is_within_them(documents):
    [document] = documents({"a.txt": ("recovery " * 20 + "##### ") * 1_000})
    assert len(document.labellings[0].annotation.segments) == 1_000
