import io
import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.urls import reverse

from annotator.core.errors import ConflictError
from annotator.corpus import progress
from annotator.models import Annotation, Chunk, Document, Job, Kind, Project, StoredFiles, User
from annotator.transfer import importing, stored_files, uploads
from annotator.transfer.import_plan import make_plan
from annotator.workflow import lifecycle
from inference import Document as Value
from inference import Labelling, Status, limits
from inference.formats.plumbing.report import ReadOptions
from inference.formats.plumbing.sources import Source
from inference.graph.draft import Note
from inference.graph.order import Relation
from inference.graph.pins import PairPin, Pins
from tests.cast import TEXT, annotate
from tests.inference.formats.corpora import CASE, FALL, written

TABLE = b"id,text\na,Fever.\nb,Cough.\n"
FAULTY = b"id,text\na,Fever.\n,Cough.\nc,x,y\n"


def imported(project, *documents, **options):
    return importing.import_corpus(project=project, inputs=[Source.from_bytes("c.json", written(documents))], **options)


def ids(project):
    return list(project.documents.order_by("pk").values_list("external_id", flat=True))


@pytest.fixture
def command(db, tmp_path):
    def run(data, *options):
        (tmp_path / "t.csv").write_bytes(data)
        run.out, run.err = io.StringIO(), io.StringIO()
        call_command("import_corpus", "Ward 3", tmp_path / "t.csv", *options, stdout=run.out, stderr=run.err)
        return run.out.getvalue()

    return run


def test_the_command_creates_the_project_and_a_second_import_adds_nothing(command):
    table = "id;text\r\na;Café.\r\n".encode("cp1252")
    assert command(table) == "Imported 1 document.\nEncoding: windows-1252 (1 file).\n"
    assert command(table).startswith("Nothing was added. The project already had 1 document.")
    assert Project.objects.get(name="Ward 3").documents.get().text == "Café."


def test_a_faulty_import_lists_every_fault_and_leaves_not_even_a_project(command):
    with pytest.raises(CommandError, match=r"because of 2 faults. --skip-invalid would import 1 document"):
        command(FAULTY)
    assert "t.csv, line 3: the id is empty" in command.err.getvalue()
    assert "t.csv, line 4: it has more cells" in command.err.getvalue()
    assert not Project.objects.exists()
    assert command(FAULTY, "--skip-invalid").startswith("Imported 1 document. Skipped as faulty: 2.")


def test_skipping_everything_is_a_failure(command):
    with pytest.raises(CommandError, match="Nothing was imported"):
        command(b"id,text\n,Fever.\n", "--skip-invalid")


def test_the_same_id_with_another_text_is_refused(cast):
    with pytest.raises(importing.RefusedImportError, match="the project has another text with the id “case-1”"):
        imported(cast.project, Value("new", "Fever."), CASE)
    assert ids(cast.project) == ["case-1"]


def test_another_form_of_a_stored_text_adds_nothing_and_its_annotations_move_to_the_stored_one(cast):
    stored, given = 'She said "no". She fell.', "She said “no”.\r\n\r\nShe\xa0fell.\r\n"
    imported(cast.project, Value("a", stored))
    pins = Pins(frozenset([18]), frozenset([22]), frozenset([PairPin(0, 18, Relation.BACKWARD)]))
    kim = Labelling("kim", FALL.from_cuts(given, [18], [(1, 0)]), pins=pins, notes=(Note(22, "segment", "?"),))
    plan = imported(cast.project, Value("a", given, {}, (kim,)))
    assert (plan.additions, plan.known) == ("1 annotation", "1 document")
    assert "other spacing or quotes" in plan.import_report.warnings[0].message
    assert Annotation.objects.values_list("document__text", "snapshot").get() == (
        stored,
        {
            "segments": [[0, 14], [15, 24]],
            "edges": [[1, 0]],
            "pins": {"cuts": [15], "joins": [19], "pairs": [[0, 15, "backward"]]},
            "notes": [{"offset": 19, "target": "segment", "text": "?"}],
        },
    )
    assert imported(cast.project, Value("a", given, {}, (kim,))).additions == ""


def test_annotations_join_a_known_document_and_count(cast):
    annotation = FALL.from_cuts(TEXT, [9])
    labellings = (
        Labelling("ann", annotation),
        Labelling("kim", annotation),
        Labelling("m", annotation, Status.PROPOSAL),
    )
    plan = imported(cast.project, Value("case-1", TEXT, {}, labellings))
    assert (plan.additions, plan.known) == ("3 annotations", "1 document")
    assert cast.ann.annotations.get().draft.annotation == annotation
    assert not User.objects.get(username="kim").has_usable_password()
    assert cast.project.documents.values_list("taken", "submitted").get() == (2, 2)
    assert imported(cast.project, Value("case-1", TEXT, {}, labellings)).known == "1 document and 3 annotations"


@pytest.mark.parametrize(
    ("stored", "given", "fault"),
    [
        ({"status": "draft"}, ("ann", Status.SUBMITTED), "already has work by “ann”"),
        ({"status": "assigned", "snapshot": None}, ("ann", Status.SUBMITTED), "already has work by “ann”"),
        ({"kind": Kind.GOLD}, ("kim", Status.GOLD), "already has a gold annotation"),
    ],
)
def test_an_import_replaces_nobodys_work(cast, stored, given, fault):
    before = annotate(cast.document, cast.ann, **stored)
    with pytest.raises(importing.RefusedImportError, match=fault):
        imported(cast.project, Value("case-1", TEXT, {}, (Labelling(given[0], FALL.from_cuts(TEXT), given[1]),)))
    assert Annotation.objects.get().snapshot == before.snapshot


def test_two_golds_in_one_file_are_a_fault(cast):
    golds = (Labelling("kim", FALL, Status.GOLD), Labelling("lee", FALL, Status.GOLD))
    with pytest.raises(importing.RefusedImportError, match="a gold annotation twice"):
        imported(cast.project, Value("new", FALL.text, {}, golds))


def test_marked_text_is_where_an_annotator_begins(cast):
    importing.import_corpus(project=cast.project, inputs=[Source.from_bytes("m.txt", b"Fever and ##### rash.")])
    begun = lifecycle.start(document=cast.project.documents.get(external_id="m"), user=cast.ann)
    assert begun.draft.annotation.segments == ((0, 9), (10, 15))


def test_a_failure_at_the_last_step_leaves_nothing(db, monkeypatch):
    monkeypatch.setattr(progress, "recount", lambda documents: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        imported(Project(name="New"), CASE)
    assert [model.objects.count() for model in (Project, Document, Annotation, User)] == [0, 0, 0, 0]


def test_an_import_that_another_overtook_adds_nothing(cast):
    plan = make_plan(project=cast.project, inputs=[Source.from_bytes("t.csv", TABLE)], options=ReadOptions())
    cast.project.documents.create(external_id="b", text="Other.")
    with pytest.raises(ConflictError):
        importing.carry_out(project=cast.project, plan=plan, skip_invalid=False)
    assert ids(cast.project) == ["case-1", "b"]


def test_queries_do_not_grow_with_the_documents(cast, django_assert_max_num_queries):
    row_locks = int(connection.features.has_select_for_update)  # PostgreSQL locks the documents in one more query.
    with django_assert_max_num_queries(15 + row_locks):
        imported(cast.project, *(Value(str(number), FALL.text, {}, CASE.labellings) for number in range(300)))


@pytest.fixture
def api(cast, signed_in):
    client = signed_in(cast.manager)

    def call(method, name, pk, data=None, **files):
        url = reverse(f"api:{name}", args=[pk])
        if files:
            sent = [SimpleUploadedFile(f"t.{suffix}", content) for suffix, content in files.items()]
            return client.post(url, {"files": sent, **(data or {})})
        return client.generic(method, url, json.dumps(data or {}), "application/json")

    return call


def test_the_api_imports_in_one_step_or_says_why_not(cast, api):
    refused = api("POST", "import", cast.project.pk, csv=FAULTY)
    assert refused.status_code == 422
    assert refused.json()["error"]["details"]["faults"][0] == {"place": "t.csv, line 3", "message": "the id is empty"}
    assert api("POST", "import", cast.project.pk, {"skip_invalid": True}, csv=FAULTY).json()["documents"] == 1
    assert api("POST", "import", cast.project.pk, {"text": "Rash.", "id": "v1.2"}).status_code == 200
    assert ids(cast.project) == ["case-1", "a", "v1.2"]
    assert (StoredFiles.objects.count(), Chunk.objects.count()) == (0, 0)


def test_a_text_pasted_twice_is_added_once(cast, api):
    for text in ("It’s\xa0over.\r\nRash.", "It's over.\nRash.\n"):
        assert api("POST", "import", cast.project.pk, {"text": text}).status_code == 200
    assert cast.project.documents.count() == 2


def test_an_upload_is_previewed_read_again_and_imported(cast, api):
    upload = api("POST", "uploads", cast.project.pk, csv=b"key,story\nk,Fever.\n", txt=b"Rash.").json()
    assert (upload["preview"]["fault_count"], upload["preview"]["files"][0]["columns"]) == (1, ["key", "story"])
    assert api("POST", "upload-import", upload["id"]).status_code == 422
    api("PATCH", "upload", upload["id"], {"text_column": "story"})
    assert api("PATCH", "upload", upload["id"], {"id_column": "key"}).json()["preview"]["documents"] == 2
    assert ids(cast.project) == ["case-1"]
    assert api("POST", "upload-import", upload["id"]).json()["message"] == "Imported 2 documents."
    assert ids(cast.project) == ["case-1", "k", "t"]
    assert api("GET", "upload", upload["id"]).status_code == 404


def test_a_large_upload_is_read_and_imported_by_jobs(cast, api, run_jobs, monkeypatch):
    monkeypatch.setattr(uploads, "LARGE", 10)
    monkeypatch.setattr(stored_files, "_CHUNK_BYTES", 7)
    upload = api("POST", "uploads", cast.project.pk, csv=TABLE, txt=b"Rash.").json()
    assert upload["preview"] is None
    assert api("POST", "upload-import", upload["id"]).status_code == 409
    run_jobs()
    assert api("GET", "upload", upload["id"]).json()["preview"]["documents"] == 3
    started = api("POST", "upload-import", upload["id"])
    assert (started.status_code, ids(cast.project)) == (202, ["case-1"])
    run_jobs()
    assert Job.objects.get(pk=started.json()["id"]).message == "Imported 3 documents."
    assert ids(cast.project) == ["case-1", "a", "b", "t"]


def test_a_small_zip_that_unpacks_to_much_is_not_read_while_a_request_waits(cast, api):
    archive = written([Value("long", "word " * 90_000, {}, ()) for _ in range(5)], "brat")
    assert api("POST", "import", cast.project.pk, zip=archive).status_code == 202


def test_an_upload_past_the_limit_is_refused(cast, api, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UPLOAD_BYTES", 10)
    assert "larger than the limit" in api("POST", "uploads", cast.project.pk, csv=TABLE).json()["error"]["message"]


def test_an_upload_is_gone_once_discarded_or_a_day_old(cast, api):
    first, second = (api("POST", "uploads", cast.project.pk, csv=TABLE).json()["id"] for _ in range(2))
    assert api("DELETE", "upload", first).status_code == 204
    StoredFiles.objects.update(created=StoredFiles.objects.get(pk=second).created - timedelta(hours=25))
    assert api("GET", "upload", second).status_code == 404
    third = api("POST", "uploads", cast.project.pk, csv=TABLE).json()["id"]
    assert list(Chunk.objects.values_list("stored", flat=True)) == [third]


def test_only_managers_see_an_upload(cast, api, signed_in):
    url = reverse("upload", args=[api("POST", "uploads", cast.project.pk, csv=TABLE).json()["id"]])
    people = (cast.manager, cast.adjudicator, cast.outsider)
    assert [signed_in(person).get(url).status_code for person in people] == [200, 403, 404]
