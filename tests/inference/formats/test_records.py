"""JSON that people make for their own ends."""

import pytest

from inference import Document

FEVER, COUGH = {"text": "Fever.", "ward": 3}, {"text": "Cough.", "ward": 4}
ROWS = [["Fever.", 3], ["Cough.", 4]]


def as_pandas_writes(first, second):
    """The default, `orient="index"` and `orient="split"`."""
    return [
        {"text": {first: "Fever.", second: "Cough."}, "ward": {first: 3, second: 4}},
        {first: FEVER, second: COUGH},
        {"columns": ["text", "ward"], "index": [first, second], "data": ROWS},
    ]


@pytest.mark.parametrize(
    "content",
    [
        *as_pandas_writes(0, 1),
        {"schema": {"fields": []}, "data": [FEVER, COUGH]},
        {"text": ["Fever.", "Cough."], "ward": [3, 4]},
        {"count": 2, "notes": [FEVER, COUGH]},
        {"version": "2.1", "documents": [FEVER, COUGH]},
        '\ufeff{"text": "Fever.", "ward": 3}\r\n\r\n\ufeff{"text": "Cough.", "ward": 4}\n \n',
    ],
)
def test_records_are_found_however_they_are_laid_out(documents, content):
    assert documents({"n.json": content}) == [
        Document("n-1", "Fever.", {"ward": 3}),
        Document("n-2", "Cough.", {"ward": 4}),
    ]


@pytest.mark.parametrize("content", as_pandas_writes("a", "b"))
def test_keys_that_are_not_row_numbers_are_ids(documents, content):
    assert [(each.id, each.text) for each in documents({"n.json": content})] == [("a", "Fever."), ("b", "Cough.")]


def test_a_file_of_one_record_is_named_like_a_text_file(documents):
    assert documents({"p1.json": FEVER}) == [Document("p1", "Fever.", {"ward": 3})]


def test_a_records_own_list_is_not_taken_for_the_documents(faults):
    [fault] = faults({"n.json": {"id": 1, "story": "Fever.", "comments": [{"text": "Check."}]}})
    assert "among “id”, “story”, “comments”" in fault


@pytest.mark.parametrize(
    "fields",
    [
        {"annotations": [{"start": 0, "end": 5, "label": "SIGN"}], "candidates": ["flu"]},
        {"data": {"age": 40}},
        {"ward": 1, "meta": {"ward": 2}},
    ],
)
def test_fields_that_only_share_a_name_with_a_known_format_are_meta(documents, fields):
    assert documents({"n.json": [{"Text": "Fever."} | fields]}) == [Document("n-1", "Fever.", fields)]


def test_a_stray_bracket_is_one_fault(faults):
    assert faults({"n.json": '[\n {"text": "a"},\n {"text": "b"}\n]]'}) == [
        "n.json: it is not valid JSON at line 4, column 2: extra data"
    ]


def test_the_id_of_a_doccano_line_can_be_chosen(documents):
    line = {"key": "a", "text": "Fever.", "entities": [], "relations": []}
    assert documents({"kim.jsonl": line}, id_column="key") == [Document("a", "Fever.")]
