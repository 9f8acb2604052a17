import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from hypothesis import given, settings

from annotator.models import Job, Kind, Project
from annotator.transfer import exporting, importing
from annotator.transfer.exporting import Choice
from inference import Annotation, Document, Labelling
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
    with django_assert_max_num_queries(11):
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


@pytest.mark.parametrize(
    ("accept", "query", "name", "media_type"),
    [
        ("*/*", "", "Falls.json", "application/json"),
        ("application/json; charset=utf-8", "", "Falls.json", "application/json"),
        ("text/html, application/json;q=0.2, text/csv;q=0.9", "", "Falls.pairs.csv", "text/csv"),
        ("application/x-ndjson", "", "Falls.jsonl", "application/jsonl"),
        ("application/zip", "", "Falls.brat.zip", "application/zip"),
        ("application/zip", "?format=timeml", "Falls.timeml.zip", "application/zip"),
        ("application/json", "?format=brat", "Falls.brat.zip", "application/zip"),
        ("application/zip", "?split=80/10/10", "Falls.json.split.zip", "application/zip"),
    ],
)
def test_accept_chooses_the_format_unless_one_is_named(cast, signed_in, accept, query, name, media_type):
    url = reverse("api:export", args=[cast.project.pk]) + query
    response = signed_in(cast.manager).get(url, headers={"Accept": accept})
    assert (response["Content-Disposition"], response["Content-Type"]) == (f'attachment; filename="{name}"', media_type)
    assert response.getvalue()


def test_an_accept_that_no_format_meets_is_refused_in_json(cast, signed_in):
    url = reverse("api:export", args=[cast.project.pk])
    response = signed_in(cast.manager).get(url, headers={"Accept": "application/pdf"})
    assert (response.status_code, response.json()["error"]["code"]) == (406, "not_acceptable")


def test_a_posted_export_takes_its_options_from_the_address_too(busy, cast, signed_in, run_jobs):
    client, url = signed_in(cast.manager), reverse("api:export", args=[busy.pk]) + "?format=brat&work=gold"
    started = client.generic("POST", url).json()
    run_jobs()
    download = reverse("api:download", args=[Job.objects.get(pk=started["id"]).result["download"]])
    files = unzipped(client.get(download, headers={"Accept": "application/zip"}).getvalue())
    assert [name for name in files if name.endswith(".ann")] == ["adjudicator-gold/case-1.ann"]
    assert client.post(url, {"closure": True, "work": "gold"}, content_type="application/json").status_code == 202
    assert list(client.post(url, {"work": "all"}, content_type="application/json").json()["error"]["details"]) == [
        "work"
    ]


def test_the_pairs_are_not_promised_for_annotations_of_segments_alone(cast):
    annotate(cast.document, cast.ann, layers="segments")
    assert str(exporting.contents(project=cast.project, choice=Choice("csv"))) == (
        f"0 documents and 0 annotations. Left out: 1 annotation of segments alone, {BARE}."
    )
    assert exporting.contents(project=cast.project, choice=Choice("dot")).documents == 1


def test_the_page_gives_no_empty_file(cast, signed_in):
    page = signed_in(cast.manager).post(reverse("export", args=[cast.project.pk]), {"format": "svg", "work": "all"})
    assert "That would be an empty file" in page.text


def notes(numbers):
    rows = "".join(f"n{number},Note {number}.,p{number % 60}\n" for number in numbers)
    return [Source.from_bytes("notes.csv", f"id,text,mrn\n{rows}".encode())]


def parts_of(project, split):
    files = unzipped(exported(project, split=split))
    return {name: {each["id"] for each in json.loads(data)["documents"]} for name, data in files.items()}


def test_a_split_keeps_each_patient_together_and_stays_as_the_corpus_grows(db):
    project = Project.objects.create(name="Ward", patient_column="mrn")
    importing.import_corpus(project=project, inputs=notes(range(100)))
    before = parts_of(project, "60/20/20")
    importing.import_corpus(project=project, inputs=notes(range(100, 180)))
    project.documents.filter(external_id="n0").delete()
    after = parts_of(project, "60/20/20")
    assert list(after) == ["train.json", "dev.json", "test.json"]
    assert all(before[name] - {"n0"} < after[name] for name in after)
    assert sum(map(len, after.values())) == 179
    assert sum(len({int(id[1:]) % 60 for id in ids}) for ids in after.values()) == 60
    assert parts_of(project, "80/0/20") == {
        "train.json": after["train.json"] | after["dev.json"],
        "test.json": after["test.json"],
    }


def test_without_patients_copies_of_a_text_stay_together_and_the_shares_are_about_right(db):
    corpus = [Document(f"{number}{copy}", f"Note{copy} {number}.") for number in range(500) for copy in ("", " ")]
    project = new_project(written(corpus))
    parts = parts_of(project, "80/10/10")
    assert [len(ids) for ids in parts.values()] == pytest.approx([800, 100, 100], abs=50)
    assert all(len({id.strip() for id in ids}) * 2 == len(ids) for ids in parts.values())
    said = exporting.contents(project=project, choice=Choice(split="80/10/10")).parts
    assert said == {name.removesuffix(".json"): len(ids) for name, ids in parts.items()}


@pytest.mark.parametrize("name", ["jsonl", "brat", "timeml"])
def test_a_split_export_imports_as_the_same_corpus(db, name):
    annotated = [Annotation.from_cuts(f"She fell {n} times.", [9], [(1, 0)]) for n in range(12)]
    corpus = [Document(f"d{n:02}", each.text, {}, (Labelling("kim", each),)) for n, each in enumerate(annotated)]
    again = new_project(exported(new_project(written(corpus)), format=name, split="34/33/33"))
    documents = sorted(json.loads(exported(again))["documents"], key=lambda document: document["id"])
    assert documents == json.loads(written(corpus))["documents"]


@pytest.mark.parametrize("split", ["80/20", "80/10/5", "0.8/0.1/0.1", "-10/100/10"])
def test_a_split_that_is_not_three_shares_of_a_hundred_is_refused(cast, split):
    with pytest.raises(CommandError, match="add up to 100"):
        call_command("export_corpus", "Falls", f"--split={split}")
