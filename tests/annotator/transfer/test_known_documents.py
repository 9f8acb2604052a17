"""Texts that a project has already, whatever they are called this time."""

import pytest

from annotator.models import Project
from annotator.transfer import import_plan, importing
from inference import Document, Labelling, Status
from inference.formats.plumbing.events import PROJECTED
from inference.formats.plumbing.sources import Source
from inference.formats.plumbing.text_variants import wording_hash
from tests.inference.formats.corpora import FALL, TEXT, written

ROWS = "text,ward\nFever.,3\nCough.,4\n"


@pytest.fixture
def project(db):
    return Project.objects.create(name="Ward")


@pytest.fixture
def add(project):
    def import_files(files, **options):
        sources = [
            Source.from_bytes(name, each if isinstance(each, bytes) else each.encode()) for name, each in files.items()
        ]
        return importing.import_corpus(project=project, inputs=sources, **options)

    return import_files


def texts(project):
    return dict(project.documents.values_list("external_id", "text"))


def test_the_stored_hash_of_a_text_is_the_start_of_its_sha256():
    assert wording_hash(" abc\r\n") % 2**64 == 0xBA7816BF8F01CFEA


def test_a_table_without_ids_is_known_under_another_name(project, add):
    add({"noid.csv": ROWS})
    plan = add({"noid (1).csv": ROWS + "Rash.,5\n", "pasted.txt": "Fever.\n"})
    assert plan.known_as == {"noid (1)-1": "noid-1", "noid (1)-2": "noid-2", "pasted": "noid-1"}
    assert texts(project) == {"noid-1": "Fever.", "noid-2": "Cough.", "noid (1)-3": "Rash."}
    assert "under another id, so it is not added again" in plan.import_report.warnings[0].message


def test_a_row_put_at_the_top_is_added_once_though_its_number_is_taken(project, add):
    add({"noid.csv": ROWS})
    longer = {"noid.csv": ROWS.replace("Fever.", "Rash.,5\nFever.")}
    assert [add(longer).additions, add(longer).additions] == ["1 document", ""]
    [new] = texts(project).keys() - {"noid-1", "noid-2"}
    assert (new[:7], texts(project)[new]) == ("noid-1-", "Rash.")


@pytest.mark.parametrize(("name", "content"), [("a.txt", "{}"), ("a.json", '{{"text": "{}"}}')])
def test_a_file_whose_text_has_changed_is_still_a_fault(add, name, content):
    add({name: content.format("Fever.")})
    with pytest.raises(importing.RefusedImportError, match="another text with the id “a”"):
        add({name: content.format("Cough.")})


@pytest.mark.parametrize(
    ("table", "choice", "added"),
    [
        ("text,ward\nFever.,9\n", "", True),
        ("id,text\nown,Fever.\n", "", True),
        ("text\nFever.\n", "keep", True),
        ("text,ward\nFever.,9\n", "merge", False),
        ("id,text\nown,Fever.\n", "merge", False),
    ],
)
def test_a_repeated_text_with_its_own_id_or_other_meta_is_another_document_unless_merged(add, table, choice, added):
    add({"noid.csv": ROWS})
    plan = add({"b.csv": table}, repeated_texts=choice)
    assert (len(plan.documents), plan.repeated_texts) == (added, 1)
    assert any("both are kept" in each.message for each in plan.import_report.warnings) == (choice == "")


def test_merging_joins_the_copies_within_one_import_and_their_annotations(project, add, monkeypatch):
    monkeypatch.setattr(import_plan, "_BATCH", 1)
    copies = [Document(name, TEXT, {}, (Labelling(name, FALL),)) for name in ("kim", "lee")]
    assert add({"c.json": written(copies)}, repeated_texts="merge").additions == "1 document and 2 annotations"
    golds = [Document(name, TEXT, {}, (Labelling(name, FALL, Status.GOLD),)) for name in ("x", "y")]
    with pytest.raises(importing.RefusedImportError, match="a gold annotation twice"):
        add({"c.json": written(golds)}, repeated_texts="merge")


def test_annotations_from_another_tool_reach_the_document_with_their_text(project, add):
    add({"case.txt": TEXT})
    add({"kim.jsonl": f'{{"id": 7, "text": "{TEXT}", "label": [[0, 39, "Segment"]], "Comments": []}}'})
    assert list(project.annotations.values_list("document__external_id", "annotator__username")) == [("case", "kim")]


def test_work_whose_times_differ_is_not_taken_for_the_stored_work(add):
    def corpus(*times):
        return {"c.json": written([Document("a", TEXT, {}, (Labelling("kim", FALL.with_times(times)),))])}

    add(corpus("2014", None, None))
    assert add(corpus()).known_labellings == add(corpus("2014", None, None)).known_labellings == 1
    with pytest.raises(importing.RefusedImportError, match="work by “kim” on it that differs"):
        add(corpus("2015", None, None))


def test_links_that_were_projected_under_another_model_are_known(add):
    for annotation, additions in ((FALL, "1 document and 1 annotation"), (FALL.from_cuts(TEXT), "")):
        corpus = [Document("a", TEXT, {}, (Labelling(PROJECTED, annotation, Status.PROPOSAL),))]
        assert add({"c.json": written(corpus)}).additions == additions
