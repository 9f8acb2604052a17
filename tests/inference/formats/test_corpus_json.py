import json
from importlib.resources import files

import jsonschema
import pytest
from hypothesis import given, settings

from inference import Document, Status
from inference.formats.schema import json_schema
from tests.inference.formats.corpora import CASE, FALL, TEXT, corpora, written

SEGMENTS = [{"start": 0, "end": 8}, {"start": 9, "end": 27}, {"start": 28, "end": 39}]
SCHEMA = json.loads(files("inference.formats").joinpath("corpus.schema.json").read_text(encoding="utf-8"))


def corpus(*documents, **header):
    return {"c.json": {"format": "tdag-corpus", "version": 1, "documents": list(documents)} | header}


def annotated(**fields):
    return {"id": "a", "text": TEXT, "annotations": [{"annotator": "kim", "segments": SEGMENTS} | fields]}


def test_the_written_form_is_the_documented_one():
    annotation = {"annotator": "kim", "status": "submitted", "segments": SEGMENTS, "edges": [[0, 2], [1, 0]]}
    document = {"id": "case-1", "text": TEXT, "meta": {"ward": 3}, "annotations": [annotation]}
    assert json.loads(written([CASE])) == corpus(document)["c.json"]


def test_the_closure_adds_implied_edges():
    [document] = json.loads(written([CASE], closure=True))["documents"]
    assert document["annotations"][0]["edges"] == [[0, 2], [1, 0], [1, 2]]


def test_any_acyclic_edges_and_unknown_keys_are_accepted(documents):
    [document] = documents(corpus(annotated(edges=[[1, 2], [1, 0], [0.0, 2.0], [1, 0]], colour="red") | {"x": 1}, y=2))
    assert (document.meta, document.labellings[0].annotation) == ({}, FALL)
    assert document.labellings[0].status == Status.SUBMITTED


def test_text_is_kept_exactly(documents):
    assert documents(corpus({"id": 7, "text": "a\r\n##### b "})) == [Document("7", "a\r\n##### b ")]


@pytest.mark.parametrize(
    ("document", "fault"),
    [
        ({"id": "a"}, "document 1 (a): object missing required field `text`"),
        ({"id": "a", "text": " \n"}, "document 1 (a): the text is empty"),
        ({"id": "a\nb", "text": "x"}, "document 1 (a\\nb): the id holds a line break"),
        ({"id": "a", "text": "x\0"}, "the text holds U+0000 at character 1"),
        ({"id": "a", "text": "x\ud83d"}, "the text holds U+D83D at character 1"),
        ({"id": "a", "text": "x", "meta": {"k": ["\0"]}}, "a value in meta holds U+0000"),
        ({"id": "a", "text": "x", "candidates": [1]}, "the candidate boundary at 1 is outside the text"),
        (annotated(edges=[[0, 1], [1, 0]]), "document 1 (a), annotation 1: the edges form a cycle"),
        (annotated(edges=[[0, 3]]), "edge [0, 3] names a missing segment"),
        (annotated(edges=[[0, True]]), "expected `int`, got `bool`, at `edges[0][1]`"),
        (annotated(segments=SEGMENTS[:2]), "characters 28 to 39 are in no segment"),
        (annotated(segments=[{"start": 0, "end": 39, "text": "She"}]), "the text of segment 0 is not what"),
        (annotated(status="final"), "invalid enum value 'final', at `status`"),
        (annotated(notes=[{"offset": 99, "target": "segment", "text": "?"}]), "the note at 99 is outside the text"),
    ],
)
def test_a_fault_names_its_place_and_cause_and_spares_other_documents(read, document, fault):
    report = read(corpus(document, {"id": "good", "text": "Fever."}))
    [found] = report.faults
    assert fault in str(found)
    assert list(report.documents) == ["good"]


def test_a_newer_version_is_refused(faults):
    assert faults(corpus(version=2)) == ["c.json: it is version 2, newer than version 1; upgrade TDAG Annotator"]
    assert "newer" in faults({"c.jsonl": written([CASE], "jsonl").replace(b'"version":1', b'"version":2')})[0]


def test_an_id_is_used_once_in_a_corpus(faults):
    document = {"id": "a", "text": "Fever."}
    assert faults(corpus(document, document)) == ["c.json, document 2 (a): an earlier document has the same id"]


def test_annotators_files_are_merged(documents):
    [document] = documents({"kim.json": corpus(annotated())["c.json"], **corpus(annotated(annotator="lee"))})
    assert [labelling.annotator for labelling in document.labellings] == ["kim", "lee"]


def test_one_person_cannot_have_two_different_annotations(faults):
    [fault] = faults({"kim.json": corpus(annotated())["c.json"], **corpus(annotated(edges=[[0, 1]]))})
    assert "“kim” has another, different annotation" in fault


def test_pins_that_are_not_true_are_dropped(documents):
    [document] = documents(corpus(annotated(pins={"cuts": [9, 10], "pairs": [[0, 9, "forward"], [0, 28, "null"]]})))
    assert document.labellings[0].pins.to_json() == {"cuts": [9], "joins": [], "pairs": [[0, 28, "null"]]}


def test_bad_syntax_is_located(faults):
    assert faults({"c.json": '{"documents": [\n  {"id" 1}]}'}) == [
        "c.json: it is not valid JSON at line 2, column 9: expecting ':' delimiter"
    ]


def test_json_lines_are_faulted_one_by_one(read):
    report = read({"c.jsonl": '{"text": \r\n\r\n{"text": "a\u2028b"}\r\n[1]\r\n'})
    assert [fault.place for fault in report.faults] == ["c.jsonl, line 1", "c.jsonl, line 4"]
    assert list(report.documents.values()) == [Document("c-2", "a\u2028b")]


def test_records_of_ones_own_keep_their_other_fields_as_meta(documents):
    records = '[{"ID": 4, "Text": "Fever.", "ward": {"n": NaN}, "meta": {"k": 1}}, "Cough."]'
    assert documents({"notes.json": records}) == [
        Document("4", "Fever.", {"k": 1, "ward": {"n": None}}),
        Document("notes-2", "Cough."),
    ]


def test_the_shipped_schema_is_current():
    assert json_schema() == SCHEMA
    jsonschema.Draft202012Validator.check_schema(SCHEMA)


@settings(max_examples=15)
@given(corpora())
def test_what_is_written_satisfies_the_schema(drawn):
    assert jsonschema.Draft202012Validator(SCHEMA).is_valid(json.loads(written(drawn)))


def test_the_schema_refuses_a_malformed_edge():
    assert not jsonschema.Draft202012Validator(SCHEMA).is_valid(corpus(annotated(edges=[[0]]))["c.json"])
