"""Our exports, after people have worked on them in another tool."""

import json
from dataclasses import replace

import pytest

from inference import Annotation, Labelling, Status, read_documents
from inference.corpus import Origin
from tests.inference.formats.corpora import CASE, FALL, FILES, TEXT, unzipped, written

PROPOSED = replace(CASE, labellings=(Labelling("default", FALL, Status.PROPOSAL),))


def authors(documents):
    return {document.id: [(each.annotator, each.status) for each in document.labellings] for document in documents}


def test_corrections_of_an_export_of_the_first_release_belong_to_those_who_made_them():
    assert authors(read_documents(FILES / "corrected-in-brat")) == {
        "pred": [("kim", "submitted"), ("lee", "submitted")]
    }
    assert authors(read_documents(FILES / "corrected-in-doccano")) == {
        "pred": [("anna", "submitted"), ("ben", "submitted")],
        "plain": [("carl", "submitted"), ("dora", "submitted")],
        "gold": [("eve", "submitted")],
    }


def test_a_proposal_that_was_changed_in_doccano_is_assisted_work_and_one_that_was_not_is_named(read):
    line = json.loads(written([PROPOSED], "doccano")) | {"id": 1, "Comments": []}
    report = read({"ann.jsonl": line | {"relations": []}, "bob.jsonl": line})
    assert report.documents["case-1"].labellings == (
        Labelling("ann", FALL.with_edges([]), origin=Origin(assisted=True, model="default")),
        *PROPOSED.labellings,
    )
    assert "now that of “ann” (submitted)" in report.warnings[0].message
    assert "stays that of “default” (proposal)" in report.warnings[1].message


@pytest.mark.parametrize("folder", ["kim", "lee"])
def test_work_that_was_changed_in_brat_belongs_to_its_folder(documents, folder):
    files = {name.replace("kim/", f"{folder}/"): data for name, data in unzipped(written([CASE], "brat")).items()}
    files[f"{folder}/case-1.ann"] = files[f"{folder}/case-1.ann"].partition(b"R1")[0]
    assert documents(files)[0].labellings == (Labelling(folder, FALL.with_edges([])),)


@pytest.mark.parametrize(
    ("dropped", "ground_truth", "expected"),
    [
        (0, False, ("kim", "submitted")),
        (0, True, ("kim", "gold")),
        (1, False, ("label-studio-4", "submitted")),
        (1, True, ("label-studio-4", "gold")),
    ],
)
def test_label_studio_says_who_changed_the_work_and_what_is_ground_truth(documents, dropped, ground_truth, expected):
    [task] = json.loads(written([CASE], "label-studio"))
    [work] = task["annotations"]
    work.update(completed_by=4, ground_truth=ground_truth, result=work["result"][: len(work["result"]) - dropped])
    assert authors(documents({"a.json": [task]})) == {"case-1": [expected]}


def test_times_stay_with_the_segments_that_still_start_where_they_did(read):
    timed = Labelling("kim", FALL.with_times(["2014-03-17", "-P3W", "PT6H"], 0))
    line = json.loads(written([replace(CASE, labellings=(timed,))], "doccano"))
    first, _, last = line["entities"]
    report = read({"lee.jsonl": line | {"entities": [first | {"end_offset": 27}, last], "relations": []}})
    expected = Annotation(TEXT, [(0, 27), (28, 39)], times=["2014-03-17", "PT6H"], central=0)
    assert report.documents["case-1"].labellings[0].annotation == expected
    assert "that time is dropped" in report.warnings[0].message
