"""There is no gold that nobody chose."""

import json
from uuid import uuid4

import pytest
from django.urls import reverse

from annotator.models import Annotation, Kind, Protocol
from annotator.projects import projects
from annotator.transfer import exporting, importing
from annotator.workflow import adjudication, lifecycle
from tests.cast import TEXT, annotate
from tests.forms import buttons_on, form_on, forms_of

CHAIN = [(0, 1), (1, 2)]


class Editor:
    def __init__(self, client, annotation):
        self.client, self.pk = client, annotation.pk

    @property
    def stored(self):
        return Annotation.objects.get(pk=self.pk)

    def review(self):
        return self.client.get(reverse("api:editor-review", args=[self.pk])).json()

    def edit(self, **operation):
        edit = {"id": uuid4().hex, "version": self.stored.version, "operation": operation}
        response = self.client.post(reverse("api:editor-edits", args=[self.pk]), edit, "application/json")
        assert response.status_code == 200

    def submit(self, version=None):
        body = {"version": self.stored.version if version is None else version}
        return self.client.post(reverse("api:annotation-submit", args=[self.pk]), body, "application/json")


@pytest.fixture
def page(cast):
    return reverse("document", args=[cast.document.pk])


@pytest.fixture
def bobs(cast):
    """Only bob cuts at 4."""
    annotate(cast.document, cast.ann, edges=CHAIN)
    return annotate(cast.document, cast.bob, cuts=[4, 9, 28], edges=[(0, 2), (1, 2), (2, 3)])


@pytest.fixture
def gold(cast, bobs, signed_in):
    return Editor(signed_in(cast.adjudicator), adjudication.start(document=cast.document, user=cast.adjudicator))


def configure(cast, **settings):
    cast.project = cast.document.project = projects.update_project(project_id=cast.project.pk, **settings)


def exported(cast):
    with exporting.export_corpus(project=cast.project, choice=exporting.Choice()) as stream:
        return json.load(stream)["documents"]


def test_whoever_reopens_work_under_adjudication_is_warned_first(cast, bobs, gold, page, signed_in):
    manager = signed_in(cast.manager)
    reopen = next(form for form in forms_of(manager.get(page)) if form.action == reverse("reopen", args=[bobs.pk]))

    asked = reopen.send(manager).url
    assert "This work is being adjudicated" in manager.get(asked).text
    assert cast.bob.annotations.get().status == "submitted"

    form_on(manager, asked, "Reopen").send(manager)
    assert cast.bob.annotations.get().status == "draft"


def test_an_adjudication_waits_for_reopened_work(cast, bobs, gold):
    lifecycle.reopen(annotation=bobs, user=cast.manager)

    assert "The work of bob was reopened" in gold.review()["notice"]
    assert gold.submit().status_code == 409


def test_work_resubmitted_in_full_agreement_becomes_the_gold(cast, bobs, gold, signed_in):
    gold.edit(type="split", offset=4)
    seen = gold.stored.version
    lifecycle.reopen(annotation=bobs, user=cast.manager)
    bob = Editor(signed_in(cast.bob), bobs)
    bob.edit(type="merge", offset=4)
    bob.submit()

    assert gold.submit(seen).status_code == 409
    assert "started again" in gold.review()["notice"]
    assert gold.submit().status_code == 200
    assert gold.stored.graph == bob.stored.graph == cast.ann.annotations.get().graph


def test_work_resubmitted_unchanged_leaves_the_adjudicators_draft_alone(cast, bobs, gold):
    gold.edit(type="merge", offset=28)
    before = gold.stored
    lifecycle.reopen(annotation=bobs, user=cast.manager)
    lifecycle.submit(annotation=bobs, version=bobs.version)

    assert (gold.stored.version, gold.stored.snapshot) == (before.version, before.snapshot)


def test_finished_gold_stays_and_says_that_its_work_has_changed(cast, bobs, gold, page, signed_in):
    gold.submit()
    before = gold.stored.snapshot
    lifecycle.reopen(annotation=bobs, user=cast.manager)

    assert gold.stored.snapshot == before
    assert "has changed since this gold was made" in gold.client.get(page).text


def test_adjudicating_one_persons_work_says_that_nothing_was_compared(cast, page, signed_in):
    annotate(cast.document, cast.ann)
    annotate(cast.document, cast.bob, status="draft")
    client = signed_in(cast.adjudicator)
    assert "nothing was compared" in client.get(page).text

    form_on(client, page, "Adjudicate").send(client)

    notice = Editor(client, Annotation.objects.get(kind=Kind.GOLD)).review()["notice"]
    assert "Only ann has submitted, so nothing was compared" in notice
    assert "The work of bob is unfinished" in notice


def test_an_adjudication_can_be_given_back_and_a_colleague_goes_on_with_it(cast, gold, page):
    gold.edit(type="split", offset=4)
    form_on(gold.client, page, "Give back").send(gold.client)

    assert "Give back" not in buttons_on(gold.client, page)
    taken = adjudication.start_next(project=cast.project, user=cast.manager)
    assert (taken.pk, taken.annotator, taken.graph.cuts) == (gold.pk, cast.manager, (4, 9, 28))


def test_the_export_credits_whoever_submitted_the_gold(cast, gold, signed_in):
    Editor(signed_in(cast.manager), gold).submit()

    (document,) = exported(cast)
    assert [one["annotator"] for one in document["annotations"] if one.get("status") == "gold"] == ["manager"]


def test_asking_for_one_annotator_and_then_two_again_makes_no_gold(cast):
    configure(cast, protocol=Protocol.SEGMENTS_FIRST)
    annotate(cast.document, cast.ann, layers="segments")

    configure(cast, annotators_per_document=1, double_share=0)
    configure(cast, annotators_per_document=2)

    assert not Annotation.objects.filter(kind=Kind.GOLD).exists()
    assert lifecycle.next_document(project=cast.project, user=cast.bob).layers == "segments"


def test_an_import_adds_no_gold_that_is_not_in_the_file(cast, tmp_path):
    configure(cast, protocol=Protocol.SEGMENTS_FIRST)
    for user in (cast.ann, cast.bob):
        annotate(cast.document, user, layers="segments")
    before = exported(cast)
    (tmp_path / "in.json").write_text(json.dumps({"format": "tdag-corpus", "version": 1, "documents": before}))
    cast.document.delete()

    importing.import_corpus(project=cast.project, inputs=[tmp_path / "in.json"])

    assert exported(cast)[0]["annotations"] == before[0]["annotations"]


def test_a_document_is_finished_under_the_protocol_that_it_began_with(cast):
    configure(cast, protocol=Protocol.SEGMENTS_FIRST)
    annotate(cast.document, cast.ann, layers="segments")
    cast.project.documents.create(external_id="case-2", text=TEXT)
    configure(cast, protocol=Protocol.TOGETHER, proposals="off")

    tasks = [lifecycle.start(document=each, user=cast.bob) for each in cast.project.documents.order_by("pk")]

    assert [task.layers for task in tasks] == ["segments", "both"]
