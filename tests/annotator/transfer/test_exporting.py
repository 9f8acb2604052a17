import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from hypothesis import given, settings

from annotator.models import Job, Kind, Project
from annotator.transfer import exporting, importing
from annotator.transfer.exporting import Choice
from inference import Document
from inference.formats.plumbing.sources import Source
from inference.formats.writing import WRITE_FORMATS
from tests.cast import annotate
from tests.inference.formats.corpora import CASE, corpora, unzipped, written


def exported(project, **choice):
    with exporting.export_corpus(project=project, choice=Choice(**choice)) as stream:
        return stream.read()


def new_project(data):
    project = Project(name=f"Project {Project.objects.count()}")
    importing.import_corpus(project=project, inputs=[Source.from_bytes("corpus", data)])
    return project


@settings(max_examples=10)
@given(corpus=corpora())
def test_a_corpus_is_the_same_after_passing_through_a_project_in_every_format(db, corpus):
    project = new_project(written(corpus))
    for name in ("jsonl", "brat", "label-studio", "doccano"):
        project = new_project(exported(project, format=name))
    assert json.loads(exported(project)) == json.loads(written(corpus))


@pytest.fixture
def busy(cast):
    """Work of every kind on one document, and another document with none."""
    annotate(cast.document, cast.ann)
    annotate(cast.document, cast.bob, status="draft")
    annotate(cast.document, cast.manager, status="skipped", snapshot=None)
    annotate(cast.document, cast.outsider, kind=Kind.PROPOSAL)
    annotate(cast.document, cast.adjudicator, kind=Kind.GOLD)
    annotate(cast.document, cast.adjudicator, kind=Kind.GOLD, status="draft", layers="order")
    cast.project.documents.create(external_id="bare", text="Fever.")
    return cast.project


NEVER = "1 unfinished adjudication, 1 skipped assignment"
BARE = "1 document with no such annotation"


@pytest.mark.parametrize(
    ("work", "statuses", "summary"),
    [
        ("all", [["submitted", "draft", "proposal", "gold"], []], f"2 documents and 4 annotations. Left out: {NEVER}."),
        (
            "submitted",
            [["submitted", "gold"]],
            f"1 document and 2 annotations. Left out: 1 draft, 1 imported proposal, {NEVER}, {BARE}.",
        ),
        (
            "gold",
            [["gold"]],
            "1 document and 1 annotation. "
            f"Left out: 1 submitted annotation, 1 draft, 1 imported proposal, {NEVER}, {BARE}.",
        ),
    ],
)
def test_the_export_holds_the_chosen_work_and_says_what_it_left_out(busy, capsysbinary, work, statuses, summary):
    errors = io.StringIO()
    call_command("export_corpus", "Falls", "--work", work, stderr=errors)
    documents = json.loads(capsysbinary.readouterr().out)["documents"]
    assert [[annotation["status"] for annotation in document["annotations"]] for document in documents] == statuses
    assert errors.getvalue() == f"Exported {summary}\n"


@pytest.mark.parametrize(("work", "ids"), [("gold", ["cut", "gold"]), ("submitted", ["cut", "gold", "done"])])
def test_the_stated_number_of_documents_is_the_number_written(cast, work, ids):
    kinds = {"cut": {"kind": Kind.GOLD, "layers": "segments"}, "gold": {"kind": Kind.GOLD}, "done": {}}
    kinds |= {"draft": {"status": "draft"}, "proposed": {"kind": Kind.PROPOSAL}}
    for name, fields in kinds.items():
        annotate(cast.project.documents.create(external_id=name, text=cast.document.text), cast.ann, **fields)
    assert [document["id"] for document in json.loads(exported(cast.project, work=work))["documents"]] == ids
    assert exporting.contents(project=cast.project, choice=Choice(work=work)).documents == len(ids)


def test_a_format_of_graphs_says_that_it_omits_bare_documents(busy, tmp_path):
    errors = io.StringIO()
    call_command("export_corpus", "Falls", "--format", "dot", "-o", tmp_path / "out.zip", stderr=errors)
    folders = ["ann", "bob-draft", "outsider-proposal", "adjudicator-gold"]
    assert list(unzipped((tmp_path / "out.zip").read_bytes())) == [f"{folder}/case-1.dot" for folder in folders]
    assert BARE in errors.getvalue()


def test_a_file_name_that_suggests_another_format_is_warned_of(cast, tmp_path):
    errors = io.StringIO()
    call_command("export_corpus", "Falls", "-o", tmp_path / "out.csv", stderr=errors)
    assert "out.csv will hold corpus JSON; --format chooses another" in errors.getvalue()
    assert json.loads((tmp_path / "out.csv").read_bytes())["format"] == "tdag-corpus"


def test_an_unknown_project_is_refused_with_the_names_there_are(cast):
    with pytest.raises(CommandError, match=r"no project named “Fals”. The projects are: Falls"):
        call_command("export_corpus", "Fals")


def test_documents_are_read_in_batches_and_none_is_lost_between_them(db, django_assert_max_num_queries):
    corpus = [Document(str(number), CASE.text, {}, CASE.labellings) for number in range(450)]
    project = new_project(written(corpus))
    with django_assert_max_num_queries(10):
        assert exported(project) == written(corpus)


@pytest.mark.parametrize("name", WRITE_FORMATS)
def test_the_api_gives_a_named_file_in_every_format(cast, signed_in, name):
    annotate(cast.document, cast.ann, edges=[(1, 0)])
    cast.project.name = 'Fälle "2"\\/x'
    cast.project.save()
    response = signed_in(cast.manager).get(reverse("api:export", args=[cast.project.pk]), {"format": name})
    data = response.getvalue()
    assert response["Content-Disposition"].endswith("F%C3%A4lle_2_x" + WRITE_FORMATS[name].suffix)
    assert response["TDAG-Export"] == "1 document and 1 annotation. Left out: nothing."
    assert b"fainted" in (b"".join(unzipped(data).values()) if data.startswith(b"PK") else data)


def test_the_pairs_of_a_long_record_are_not_written_while_a_request_waits(cast):
    annotate(cast.project.documents.create(external_id="long", text="word " * 20_000), cast.ann)
    choices = (Choice(), Choice("csv"), Choice(closure=True))
    assert [exporting.is_large(project=cast.project, choice=choice) for choice in choices] == [False, True, True]


def test_a_large_export_is_a_job_whose_file_only_managers_can_fetch(busy, cast, signed_in, run_jobs, monkeypatch):
    monkeypatch.setattr(exporting, "LARGE", 1)
    client, url = signed_in(cast.manager), reverse("api:export", args=[busy.pk])
    assert "start a job" in client.get(url).json()["error"]["message"]
    started = client.post(url, {"work": "gold", "closure": True}, content_type="application/json")
    run_jobs()
    job = Job.objects.get(pk=started.json()["id"])
    assert (job.status, job.done, job.total, job.result["left_out"][0]) == ("done", 1, 1, "1 submitted annotation")
    for url in (reverse("api:download", args=[job.result["download"]]), job.result["link"]["url"]):
        assert client.get(url).getvalue() == exported(busy, work="gold", closure=True)
        assert [signed_in(person).get(url).status_code for person in (cast.ann, cast.outsider)] == [403, 404]
