"""brat, Label Studio and doccano, with files written here as each tool's documentation describes them."""

import json
from xml.etree import ElementTree

import pytest

from inference import Annotation, Document, Labelling, Status, read_documents
from tests.inference.formats.corpora import CASE, FALL, TEXT, unzipped, written

ANN = "T1\tSegment 0 8\tShe fell\nT2\tSegment 9 27\tafter she fainted.\nT3\tSegment 28 39\tShe got up.\n"
RELATIONS = "R1\tBefore Arg1:T1 Arg2:T3\t\nR2\tBefore Arg1:T2 Arg2:T1\t\n"


def only_annotation(documents):
    [document] = documents
    [labelling] = document.labellings
    return labelling.annotation


def test_brat_is_written_with_its_configuration():
    files = unzipped(written([CASE, Document("bare", "Cough.")], "brat"))
    assert (files["kim/case-1.txt"], files["kim/case-1.ann"]) == (TEXT.encode(), (ANN + RELATIONS).encode())
    assert files["unannotated/bare.ann"] == b""
    assert b"[entities]\nSegment\n\n[relations]\nBefore\tArg1:Segment, Arg2:Segment\n" in files["annotation.conf"]


def test_a_brat_segment_over_several_lines_is_written_in_pieces():
    text = "😀 a\r\nb\fc"
    files = unzipped(written([Document("d", text, {}, (Labelling("kim", Annotation.from_cuts(text)),))], "brat"))
    assert files["kim/d.ann"].decode() == "T1\tSegment 0 3;5 6;7 8\t😀 a b c\n"


def test_brat_folders_name_the_annotators(documents, zipped):
    after = "R1\tAFTER Arg1:T1 Arg2:T2\nR2\tBEFORE Arg2:T3 Arg1:T1\n#1\tAnnotatorNotes T1\tsure\n"
    files = {"kim/a.txt": TEXT, "kim/a.ann": ANN + RELATIONS, "lee/a.ANN": ANN + after, "lee/a.TXT": TEXT}
    assert documents({"b.zip": zipped(files)}) == [
        Document("a", TEXT, {}, (Labelling("kim", FALL), Labelling("lee", FALL)))
    ]


def test_a_brat_document_may_be_called_readme(documents):
    readme = Document("README", TEXT, {}, CASE.labellings)
    assert documents({"b.zip": written([readme], "brat")}) == [readme]


def test_naming_an_ann_file_finds_its_text(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "a.ann").write_text(ANN + RELATIONS)
    assert only_annotation(read_documents(tmp_path / "a.ann")) == FALL
    assert only_annotation(read_documents([tmp_path / "a.ann", tmp_path / "a.txt"])) == FALL


@pytest.mark.parametrize(
    ("text", "standoff"),
    [
        ("\ufeffOne.\nTwo.", "T1\tSegment 1 5\tOne.\nT2\tSegment 6 10\tTwo.\n"),
        ("One.\r\nTwo.", "T1\tSegment 0 4\tOne.\r\nT2\tSegment 5 9\tTwo.\r\n"),
        ("One.\r\nTwo.", "T1\tSegment 0 4\tOne.\r\nT2\tSegment 6 10\tTwo.\r\n"),
    ],
)
def test_brat_offsets_survive_a_byte_order_mark_and_changed_line_ends(documents, text, standoff):
    annotation = only_annotation(documents({"a.txt": text, "a.ann": standoff}))
    assert [annotation.segment_text(index) for index in (0, 1)] == ["One.", "Two."]


def test_brat_events_without_segments_give_a_document_and_a_warning(read):
    events = "T1\tSign 4 8\tfell\nE1\tSign:T1 \nT2\tSign 19 26\tfainted\nE2\tSign:T2 \nR1\tAFTER Arg1:E1 Arg2:E2\t\n"
    report = read({"a.txt": TEXT, "a.ann": events + "*\tOVERLAP E1 E2\nA1\tPOLARITY E1 NEG\n"})
    assert (list(report.documents.values()), report.faults) == ([Document("a", TEXT)], [])
    assert "but no segments, so only its text is imported" in report.warnings[0].message


@pytest.mark.parametrize(
    ("standoff", "fault"),
    [
        (ANN + "T4 Segment 0 1 S\n", "line 4 is not brat standoff"),
        (ANN.replace("She fell", "He fell"), "span T1 (0 to 8) quotes other text"),
        (ANN + "R1\tBefore Arg1:T1 Arg2:T9\n", "a relation names the span 'T9', which is missing"),
        (ANN + "T4\tSegment 39 45\tx\n", "span T4 (39 to 45) is empty or outside the text"),
    ],
)
def test_faulty_brat_is_explained(faults, standoff, fault):
    [found] = faults({"a.txt": TEXT, "a.ann": standoff})
    assert found.startswith(f"a.ann: {fault}")


def test_an_ann_without_its_text_is_a_fault(faults):
    assert "need their text" in faults({"a.ann": ANN})[0]


def region(name, start, end, quote=None):
    value = {"start": start, "end": end, "text": quote or TEXT[start:end], "labels": ["Segment"]}
    return {"id": name, "type": "labels", "from_name": "label", "to_name": "text", "value": value}


def relation(source, target, direction="right"):
    return {"type": "relation", "from_id": source, "to_id": target, "direction": direction}


def tasks(*results, text=TEXT, **fields):
    annotations = [{"completed_by": number, "result": result} | fields for number, result in enumerate(results, 1)]
    return {"p.json": [{"id": 7, "data": {"text": text, "ward": 3}, "annotations": annotations}]}


REGIONS = [region("c", 28, 39), region("a", 0, 8), region("b", 9, 27)]


def test_a_label_studio_relation_may_point_left(documents):
    assert documents(tasks([*REGIONS, relation("a", "b", "left"), relation("a", "c")])) == [
        Document("7", TEXT, {"ward": 3}, (Labelling("label-studio-1", FALL),))
    ]


def test_a_two_way_relation_is_ignored_with_a_warning(read):
    report = read(tasks([*REGIONS, relation("a", "b", "bi")]))
    assert only_annotation(report.documents.values()).edges == ()
    assert "they are ignored" in report.warnings[0].message


@pytest.mark.parametrize("offsets", [(0, 6, 7, 12), (0, 8, 9, 14)], ids=["code points", "UTF-16"])
def test_label_studio_offsets_are_checked_against_the_quoted_text(documents, offsets):
    result = [region("a", *offsets[:2], "😀😀 Hi."), region("b", *offsets[2:], "A\\nb c")]
    assert only_annotation(documents(tasks(result, text="😀😀 Hi. A\nb c"))).segments == ((0, 6), (7, 12))


def test_overlap_and_cycle_are_both_reported_and_the_good_annotation_is_kept(read):
    report = read(tasks(REGIONS, [*REGIONS, region("d", 4, 14), relation("a", "c"), relation("c", "a")]))
    [fault] = report.faults
    assert fault.place == "p.json, document 1 (7), annotation 2"
    assert "span d (4 to 14) overlaps span a (0 to 8)" in fault.message
    assert "cycle: a → c → a" in fault.message
    assert [labelling.annotator for labelling in report.documents["7"].labellings] == ["label-studio-1"]


def test_text_in_no_span_joins_the_segment_before_it(read):
    report = read(tasks([region("a", 4, 9), region("b", 14, 26)]))
    assert only_annotation(report.documents.values()).segments == ((0, 14), (15, 39))
    assert "joins the segment before it" in report.warnings[0].message


def test_label_studio_ground_truth_is_gold_and_a_skipped_task_is_no_annotation(documents):
    [gold] = documents(tasks(REGIONS, ground_truth=True, completed_by={"email": "kim@example.org"}))[0].labellings
    assert (gold.annotator, gold.status) == ("kim@example.org", Status.GOLD)
    assert documents(tasks(REGIONS, was_cancelled=True))[0].labellings == ()


def test_work_begun_from_our_prediction_is_the_persons_own(documents):
    [task] = json.loads(
        written([Document("a", TEXT, {}, (Labelling("model", FALL, Status.PROPOSAL),))], "label-studio")
    )
    task["annotations"] = [{"completed_by": 4, "result": task["predictions"][0]["result"]}]
    assert [(each.annotator, each.status) for each in documents({"p.json": [task]})[0].labellings] == [
        ("label-studio-4", Status.SUBMITTED),
        ("model", Status.PROPOSAL),
    ]


def test_the_label_studio_export_fits_the_configuration_that_it_includes():
    [task] = json.loads(written([CASE], "label-studio"))
    view = ElementTree.fromstring(task["meta"]["labeling_config"])
    _, span, _, link, _ = task["annotations"][0]["result"]
    assert span == region("s1", 9, 27)
    assert link == relation("s0", "s2") | {"labels": [view.find(".//Relation").get("value")]}
    assert view.find("Labels").attrib == {"name": span["from_name"], "toName": span["to_name"]}
    assert view.find("Text").attrib == {"name": span["to_name"], "value": "$text"}
    assert view.find(".//Label").get("value") == "Segment"


@pytest.mark.parametrize("spans", [[(0, 6), (7, 11)], [(0, 5), (6, 10)]], ids=["UTF-16", "code points"])
def test_doccano_is_read_in_either_counting_and_named_after_its_file(documents, spans):
    entities = [{"id": 8 + n, "label": "SEGMENT", "start_offset": s, "end_offset": e} for n, (s, e) in enumerate(spans)]
    relations = [{"id": 1, "from_id": 9, "to_id": 8, "type": "before"}]
    line = {"id": 3, "text": "😀 Hi. Bye.", "ward": 1, "entities": entities, "relations": relations, "Comments": []}
    annotation = Annotation(line["text"], [(0, 5), (6, 10)], [(1, 0)])
    assert documents({"kim.jsonl": line}) == [Document("3", line["text"], {"ward": 1}, (Labelling("kim", annotation),))]


def test_doccano_without_relations_is_read(documents):
    line = {"text": TEXT, "label": [[0, 8, "Segment"], [9, 39, "Segment"]]}
    assert only_annotation(documents({"kim.jsonl": line})).cuts == (9,)


def test_doccano_is_written_in_utf16_units():
    annotation = Annotation("😀 Hi. Bye.", [(0, 5), (6, 10)], [(1, 0)])
    line = json.loads(written([Document("a", annotation.text, {}, (Labelling("kim", annotation),))], "doccano"))
    assert line["entities"][1] == {"id": 1, "label": "Segment", "start_offset": 7, "end_offset": 11}
    assert line["relations"] == [{"id": 0, "from_id": 1, "to_id": 0, "type": "Before"}]


@pytest.mark.parametrize(
    ("label", "chosen", "edges"),
    [
        ("FOLLOWED_BY", {}, ((0, 1),)),
        ("PRECEDED_BY", {}, ((1, 0),)),
        ("is-after", {}, ((1, 0),)),
        ("Not_before", {}, ()),
        ("Then", {"then": "before"}, ((0, 1),)),
        ("Before", {"Before": "after"}, ((1, 0),)),
        ("Before", {"Before": "ignore"}, ()),
    ],
)
def test_a_relations_whole_label_says_what_it_means(read, label, chosen, edges):
    report = read({"a.txt": TEXT, "a.ann": f"{ANN}R1\t{label} Arg1:T1 Arg2:T2\n"}, relations=chosen)
    assert only_annotation(report.documents.values()).edges == edges
    assert [label in warning.message for warning in report.warnings] == [True] * (label == "Not_before")


TRIPLES = [[start, end, "Segment"] for start, end in FALL.segments]
UNNAMED = [{"type": "labels", "value": {"start": start, "end": end}} for start, end in FALL.segments]
TWICE = [
    {"completed_by": 1, "updated_at": "2024-05-02", "result": UNNAMED},
    {"completed_by": 1, "updated_at": "2024-05-01", "result": [{"type": "labels", "value": {"start": 0, "end": 39}}]},
]
BROKEN_LINE = TEXT.replace("she fainted", "she\nfainted")


@pytest.mark.parametrize(
    ("files", "warning"),
    [
        ({"a.jsonl": {"id": 1, "text": TEXT, "labels": TRIPLES}}, None),
        ({"a.jsonl": {"id": 1, "data": TEXT, "label": TRIPLES}}, None),
        ({"a.jsonl": {"id": 1, "text": TEXT, "label": TRIPLES + TRIPLES[:1]}}, "they count once"),
        ({"a.json": [{"data": {"text": TEXT}, "completions": [{"result": UNNAMED}]}]}, None),
        ({"a.json": [{"data": {"text": TEXT}, "annotations": TWICE}]}, "a later annotation by the same author"),
        ({"a.txt": TEXT, "a.ann": ANN + "T4\tDrug 0 0\t\n"}, "not labelled Segment"),
        ({"a.txt": BROKEN_LINE, "a.ann": ANN.replace("she fainted", "she\nfainted")}, "the lines are joined"),
    ],
)
def test_older_and_untidy_exports_keep_their_segments(read, files, warning):
    report = read(files)
    assert (only_annotation(report.documents.values()).segments, report.faults) == (FALL.segments, [])
    assert [warning in found.message for found in report.warnings] == [True] * bool(warning)


def test_a_label_studio_task_with_only_the_address_of_its_text_is_a_fault(faults):
    assert "only the address of its text" in faults({"a.json": [{"data": {"text": "/data/upload/4/a.txt"}}]})[0]
