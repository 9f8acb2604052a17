import json
import random

import pytest
from hypothesis import given, settings

from inference.formats.plumbing.markup import xml_safe
from inference.formats.writing import WRITE_FORMATS
from tests.inference.formats.corpora import CASE, corpora, written

LOSSLESS = ["json", "jsonl", "brat", "label-studio", "doccano"]


@given(corpus=corpora())
def test_export_then_import_gives_the_same_corpus(documents, corpus):
    for name in LOSSLESS:
        assert documents({"corpus" + WRITE_FORMATS[name].suffix: written(corpus, name)}) == corpus, name


@settings(max_examples=25)
@given(corpus=corpora())
def test_our_timeml_gives_back_the_annotated_documents(read, corpus):
    # A character that XML cannot hold becomes a space.
    kept = [document for document in corpus if document.labellings and xml_safe(document.text) == document.text]
    assert list(read({"corpus.zip": written(kept, "timeml")}).documents.values()) == kept


@settings(max_examples=15)
@given(corpus=corpora())
def test_a_closure_reads_back_as_the_same_corpus(documents, corpus):
    for name in LOSSLESS:
        assert documents({"corpus": written(corpus, name, closure=True)}, format=name) == corpus, name


@pytest.mark.parametrize("name", LOSSLESS)
@pytest.mark.parametrize("file", ["corpus", "corpus.out", "corpus.txt", "CORPUS.JSON", "corpus.zip"])
def test_each_format_is_recognised_whatever_the_file_is_called(documents, name, file):
    assert documents({file: written([CASE], name)}) == [CASE]


def test_an_empty_corpus_reads_back_with_a_warning(read):
    report = read({"corpus.json": written([])})
    assert (report.faults, report.warnings) == ([], [("corpus.json", "it holds no documents")])


@pytest.mark.parametrize("name", LOSSLESS)
def test_a_damaged_file_gives_faults_or_documents_and_never_a_crash(read, name):
    chance, whole, refused = random.Random(name), written([CASE], name), 0
    for _ in range(200):
        damaged = bytearray(whole)
        start = chance.randrange(len(damaged))
        damaged[start : start + chance.randrange(4)] = chance.choice([b"", b"9", b"-", b"[", b'"', b"\xff", b"\0\0"])
        report = read({"corpus" + WRITE_FORMATS[name].suffix: bytes(damaged)})
        assert report.documents or report.faults or report.warnings
        refused += bool(report.faults)
    assert refused > 50


def replacements(value):
    """The value with each of its parts in turn replaced by something of another kind."""
    yield from [None, True, -1, 10**30, 1.5, "", "x", "\ud800", [], [[]], {}, {"x": 1}]
    if isinstance(value, dict):
        yield from ({**value, key: other} for key in value for other in replacements(value[key]))
    elif isinstance(value, list):
        yield from ([*value[:i], other, *value[i + 1 :]] for i in range(len(value)) for other in replacements(value[i]))


@pytest.mark.parametrize("name", ["json", "jsonl", "label-studio", "doccano"])
def test_whatever_is_read_from_json_of_the_wrong_shape_can_be_written_and_shown(read, name):
    for value in replacements(json.loads(written([CASE], name))):
        report = read({"corpus.json": json.dumps(value)})
        assert written(report.documents.values())
        assert "".join(map(str, report.faults + report.warnings + report.files)).encode()
