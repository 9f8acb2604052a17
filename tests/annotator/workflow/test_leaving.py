"""Work that its author stops doing: they leave, skip it, or have it taken back."""

import json

import pytest
from django.urls import reverse

from annotator.models import Kind, Protocol, Role
from annotator.projects import dashboard, members, projects
from annotator.transfer import exporting
from annotator.workflow import lifecycle
from tests.cast import TEXT, annotate
from tests.forms import buttons_on, form_on


@pytest.fixture
def manager(cast, signed_in):
    return signed_in(cast.manager)


@pytest.fixture
def page(cast):
    return reverse("document", args=[cast.document.pk])


def remove(user):
    members.remove(membership=user.memberships.get())


def test_removing_asks_first_and_says_what_follows(cast, manager):
    annotate(cast.document, cast.bob, status="draft")
    address = reverse("remove-member", args=[cast.project.pk, cast.bob.memberships.get().pk])
    assert f'href="{address}"' in manager.get(reverse("members", args=[cast.project.pk])).text

    question = manager.get(address).text

    assert "1 unfinished document can go to someone else" in question
    assert "That leaves 1 annotator, and the settings ask for 2" in question
    assert cast.bob.memberships.exists()


def test_overview_counts_every_document_that_one_annotator_cannot_finish(cast, manager):
    begun, done, _untouched = (cast.project.documents.create(external_id=name, text=TEXT) for name in "abc")
    annotate(cast.document, cast.ann)
    annotate(begun, cast.bob, status="draft")
    annotate(done, cast.bob)

    remove(cast.bob)

    overview = manager.get(reverse("project", args=[cast.project.pk])).text
    assert "3 documents are held up" in overview
    assert "the project has 1 annotator, and its settings ask for 2" in overview


def test_a_member_who_returns_gets_back_the_work_that_nobody_took_over(cast):
    other = cast.project.documents.create(external_id="case-2", text=TEXT)
    kept, lost = (annotate(document, cast.bob, status="draft") for document in (cast.document, other))
    remove(cast.bob)
    for user in (cast.ann, cast.adjudicator):
        annotate(other, user)

    members.add(project=cast.project, name="bob", role=Role.ANNOTATOR)

    resumed = lifecycle.next_document(project=cast.project, user=cast.bob)
    assert (resumed, resumed.snapshot) == (kept, kept.snapshot)
    assert cast.bob.annotations.get(pk=lost.pk).status == "skipped"


def test_the_reopened_work_of_someone_who_left_is_still_exported(cast):
    lifecycle.reopen(annotation=annotate(cast.document, cast.bob), user=cast.manager)
    remove(cast.bob)

    with exporting.export_corpus(project=cast.project, choice=exporting.Choice(work="all")) as stream:
        (work,) = json.load(stream)["documents"][0]["annotations"]
    assert (work["annotator"], work["status"]) == ("bob", "draft")


def test_work_that_is_taken_back_is_no_skip_and_its_author_cannot_reopen_it(cast, manager, page, signed_in):
    work, bob = annotate(cast.document, cast.bob, status="draft"), signed_in(cast.bob)

    form_on(manager, page, "Take back").send(manager)

    assert [row.skipped for row in dashboard.effort(project=cast.project, user=cast.manager).annotators] == [0]
    assert "taken back" in bob.get(page).text
    assert "Reopen" not in buttons_on(bob, page)
    assert bob.post(reverse("reopen", args=[work.pk])).status_code == 409
    assert "Reopen" in buttons_on(manager, page)


def test_a_document_skipped_at_cutting_does_not_return_for_ordering(cast):
    project = projects.update_project(project_id=cast.project.pk, protocol=Protocol.SEGMENTS_FIRST, proposals="off")
    lifecycle.skip(annotation=lifecycle.next_document(project=project, user=cast.ann), user=cast.ann, reason="French")
    annotate(cast.document, cast.adjudicator, kind=Kind.GOLD, layers="segments")

    assert lifecycle.next_document(project=project, user=cast.ann) is None
    assert lifecycle.next_document(project=project, user=cast.bob).layers == "order"


def test_reopen_is_not_offered_for_the_work_of_someone_who_left(cast, manager, page):
    annotate(cast.document, cast.bob)
    assert "Reopen" in buttons_on(manager, page)

    remove(cast.bob)

    assert "Reopen" not in buttons_on(manager, page)
