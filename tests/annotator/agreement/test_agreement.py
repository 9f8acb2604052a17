import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from sklearn.metrics import cohen_kappa_score

from annotator.agreement import cache, reports
from annotator.corpus import candidates
from annotator.models import AgreementCounts, Annotation, Kind, User
from annotator.transfer import importing
from annotator.workflow import lifecycle
from inference.text.clauses import find_candidates
from tests.cast import TEXT, annotate

CHAIN, FLASHBACK, LOOSE = [(0, 1), (1, 2)], [(1, 0), (0, 2)], [(1, 0)]


@pytest.fixture
def study(cast):
    """Over two documents, ann's pairs are B F F, B F F and bob's B F F, B N N: kappa is (4/6 - 1/3) / (2/3) = 0.5."""
    cast.worst = cast.project.documents.create(external_id="=worst", text=TEXT, candidates=[4, 9, 28])
    for document, edges in [(cast.document, FLASHBACK), (cast.worst, LOOSE)]:
        annotate(document, cast.ann, edges=FLASHBACK)
        annotate(document, cast.bob, edges=edges)
    return cast


def run(*arguments):
    output = io.StringIO()
    call_command("agreement", *arguments, stdout=output)
    return output.getvalue()


def download(client, project, name, **headers):
    response = client.get(reverse("api:agreement-file", args=[project.pk, name]), headers=headers)
    assert response["Content-Disposition"] == f'attachment; filename="Falls-agreement-{name}"'
    text = b"".join(response.streaming_content).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text))) if name.endswith("csv") else json.loads(text)


def test_the_command_the_api_and_the_download_give_the_same_report(study, signed_in):
    report, client = json.loads(run("Falls", "--json")), signed_in(study.adjudicator)
    (pair,) = report["pairs"]
    assert pair["annotators"] == ["ann", "bob"]
    expected = {"kappa": 0.5, "observed": 4 / 6, "items": 6, "documents": 2, "reason": None, "coverage": 1}
    assert {key: pair["order"][key] for key in expected} == pytest.approx(expected)
    assert client.get(reverse("api:agreement", args=[study.project.pk])).json() == report
    assert download(client, study.project, "report.json") == report


def test_the_command_prints_a_summary(study):
    assert "order    kappa 0.500 (95%: 0.250 to 1.000); items 6; documents 2; raw agreement 66.7%" in run("Falls")


def test_the_command_says_when_there_is_nothing_to_report(cast):
    assert "submitted by two people yet" in run("Falls")
    assert json.loads(run("Falls", "--json"))["pairs"] == []
    with pytest.raises(CommandError, match="The projects are: Falls"):
        run("Fall")


@pytest.mark.parametrize("name", ["items.csv", "items.json"])
def test_every_kappa_can_be_recomputed_from_the_item_labels(study, signed_in, name):
    client = signed_in(study.manager)
    items = download(client, study.project, name)
    items = items["items"] if name.endswith("json") else items
    rows = download(client, study.project, "report.csv", accept="text/csv")
    for row in rows[:3]:
        labels = [(item["label_a"], item["label_b"]) for item in items if item["measure"] == row["measure"]]
        assert float(row["value"]) == pytest.approx(cohen_kappa_score(*zip(*labels, strict=True)))
    assert [row["measure"] for row in rows[:3]] == ["boundary", "order", "clause"]
    assert {row["document"] for row in rows} == {"", "case-1", "'=worst"}
    assert {item["document"] for item in items} == {"case-1", "=worst" if name.endswith("json") else "'=worst"}


def test_stored_candidates_are_used_and_missing_ones_are_found_and_kept(study):
    by_id = {one.document: one for one in reports.report_of(study.project).pairs[0].by_document}
    assert by_id["=worst"].boundary.confusion == [[2, 0], [0, 1]]
    study.document.refresh_from_db()
    assert 28 in study.document.candidates


def test_the_report_follows_work_that_is_reopened_and_submitted_again(study):
    assert reports.report_of(study.project).pairs[0].order.documents == 2
    reopened = lifecycle.reopen(annotation=study.worst.annotations.get(annotator=study.bob), user=study.manager)
    assert reports.report_of(study.project).pairs[0].order.documents == 1
    Annotation.objects.filter(pk=reopened.pk).update(snapshot=reopened.snapshot | {"edges": FLASHBACK})
    lifecycle.submit(annotation=reopened, version=reopened.version)
    order = reports.report_of(study.project).pairs[0].order
    assert (order.kappa, order.documents) == (1, 2)


def test_gold_proposals_and_drafts_do_not_count(study):
    annotate(study.document, study.adjudicator, edges=CHAIN, kind=Kind.GOLD)
    annotate(study.document, study.outsider, edges=CHAIN, kind=Kind.PROPOSAL)
    annotate(study.document, study.manager, edges=CHAIN, status=Annotation.Status.DRAFT)
    assert reports.report_of(study.project).annotators == ["ann", "bob"]


def test_settled_segments_still_count_before_anyone_has_ordered_them(cast):
    annotate(cast.document, cast.ann, layers="segments")
    annotate(cast.document, cast.bob, cuts=[28], layers="segments")
    annotate(cast.document, cast.adjudicator, layers="segments", kind=Kind.GOLD)
    (pair,) = reports.report_of(cast.project).pairs
    assert (pair.boundary.confusion[0], pair.order.kappa) == ([1, 1], None)


def test_a_damaged_annotation_is_named_and_the_rest_reported(study, signed_in):
    damaged = study.worst.annotations.filter(annotator=study.bob)
    damaged.update(snapshot=damaged.get().snapshot | {"edges": [[0, 1], [1, 0]]})
    page = signed_in(study.manager).get(reverse("agreement", args=[study.project.pk]))
    assert "<bdi>=worst</bdi> is left out" in page.text
    assert page.context["pair"].order.kappa == 1


def test_a_pooled_kappa_leads_to_its_worst_document(study, signed_in):
    client, url = signed_in(study.manager), reverse("agreement-worst", args=[study.project.pk])
    assert client.get(url, {"a": "bob", "b": "ann", "measure": "order"}, follow=True).context["document"] == study.worst
    study.document.annotations.update(assisted=False, version=1)
    assert (
        client.get(url, {"a": "ann", "b": "bob", "work": "unassisted"}, follow=True).context["document"]
        == study.document
    )
    assert client.get(url, {"a": "nobody"}).url == reverse("agreement", args=[study.project.pk])


@pytest.mark.parametrize("limit", ["MOST_WITHOUT_CANDIDATES", "MOST_UNCOUNTED"])
def test_much_new_work_is_counted_by_one_job_and_not_by_the_page(study, signed_in, run_jobs, monkeypatch, limit):
    monkeypatch.setattr(reports, limit, 1)
    study.project.documents.update(candidates=None)
    client, url = signed_in(study.adjudicator), reverse("agreement", args=[study.project.pk])
    assert client.get(url).context["job"] == client.get(url).context["job"]
    run_jobs()
    assert client.get(url).context["pair"].order.kappa == pytest.approx(0.5)


def test_a_large_import_queues_the_counting(cast, run_jobs, monkeypatch, tmp_path):
    monkeypatch.setattr(reports, "MOST_WITHOUT_CANDIDATES", 1)
    work = [{"annotator": name, "segments": [{"start": 0, "end": len(TEXT)}], "edges": []} for name in "ab"]
    documents = [{"id": name, "text": TEXT, "annotations": work} for name in "xyz"]
    (tmp_path / "c.json").write_text(json.dumps({"format": "tdag-corpus", "version": 1, "documents": documents}))
    importing.import_corpus(project=cast.project, inputs=[tmp_path / "c.json"])
    run_jobs()
    assert AgreementCounts.objects.count() == 3


def test_only_changed_documents_are_counted_again_and_kept_counts_give_the_same_report(study, monkeypatch):
    annotate(study.document, study.adjudicator, cuts=[4, 28], edges=CHAIN)
    fresh, counted, count = run("Falls", "--json"), [], cache.count
    monkeypatch.setattr(cache, "count", lambda document: counted.append(document.id) or count(document))
    reports._report.cache_clear()
    assert (run("Falls", "--json"), counted) == (fresh, [])
    annotate(study.worst, study.manager)
    reports.report_of(study.project)
    assert counted == ["=worst"]


def test_kept_counts_follow_new_names_and_go_with_their_document(study):
    reports.report_of(study.project)
    User.objects.filter(pk=study.ann.pk).update(username="zoe")
    (pair,) = reports.report_of(study.project).pairs
    assert (pair.annotators, pair.order.confusion) == (("bob", "zoe"), [[2, 0, 0], [0, 2, 0], [2, 0, 0]])
    study.project.documents.filter(pk=study.document.pk).update(external_id="renamed")
    study.worst.delete()
    assert [one.document for one in reports.report_of(study.project).pairs[0].by_document] == ["renamed"]
    assert AgreementCounts.objects.count() == 1


def test_candidates_found_on_all_cores_are_each_texts_own(cast, monkeypatch):
    monkeypatch.setattr(candidates, "CHARACTERS_PER_WORKER", 1)
    texts = ["She fell. She rose.", TEXT, "She fell. She rose."]
    added = [cast.project.documents.create(external_id=str(number), text=text) for number, text in enumerate(texts)]
    candidates.store_missing(added, all_cores=True)
    stored = cast.project.documents.exclude(pk=cast.document.pk).order_by("pk").values_list("candidates", flat=True)
    assert list(stored) == [[10], list(find_candidates(TEXT)), [10]]


def test_annotators_and_outsiders_see_no_agreement(study, signed_in):
    project, document = [study.project.pk], [study.document.pk]
    reads = [("agreement", project), ("agreement-worst", project), ("compare", document), ("api:compare", document)]
    reads += [("api:agreement", project), ("api:agreement-file", [*project, "items.csv"])]
    writes = [
        (area + name, args)
        for area in ("", "api:")
        for name, args in [("adjudicate", document), ("adjudicate-next", project)]
    ]
    for user, status in [(study.ann, 403), (study.outsider, 404)]:
        client = signed_in(user)
        assert {client.get(reverse(name, args=args)).status_code for name, args in reads} == {status}
        assert {client.post(reverse(name, args=args)).status_code for name, args in writes} == {status}
