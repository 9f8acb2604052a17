"""No document is left where nobody can finish it, or the manager is told."""

import io

import pytest
from django.urls import reverse

from annotator.core.errors import ConflictError
from annotator.editor import editing
from annotator.models import Kind, Protocol, Role, User
from annotator.projects import documents, members
from annotator.transfer import importing
from annotator.workflow import adjudication, assignment, lifecycle
from inference import corpus
from inference.formats import write_corpus
from inference.graph.annotation import Annotation as Graph
from tests.annotator.workflow.test_lifecycle import configure, finish, take
from tests.cast import TEXT, annotate


@pytest.fixture
def thesis(cast):
    configure(cast, protocol=Protocol.SEGMENTS_FIRST, proposals="off")
    return cast


def held_up(cast):
    return [str(document) for document in documents.find(project=cast.project, user=cast.manager, show="held-up")]


def edit(annotation, user, **operation):
    key = f"edit-{annotation.version}"
    return editing.apply_edit(
        annotation=annotation, user=user, key=key, version=annotation.version, operation=operation
    )


@pytest.mark.parametrize(
    "leave",
    [
        lambda cast, extra: lifecycle.skip(annotation=extra, user=cast.manager, reason="Not needed"),
        lambda cast, extra: members.remove(membership=cast.adjudicator.memberships.get()),
        lambda cast, extra: lifecycle.delete(annotation=extra),
    ],
)
def test_equal_segmentations_settle_when_the_last_one_awaited_falls_away(thesis, leave):
    extra = lifecycle.assign(document=thesis.document, name="adjudicator")
    annotate(thesis.document, thesis.ann, layers="segments")
    annotate(thesis.document, thesis.bob, layers="segments")
    assert take(thesis, thesis.ann) is None

    leave(thesis, extra)

    assert take(thesis, thesis.ann).layers == "order"


def test_imported_segmentations_that_are_complete_go_on_to_be_ordered(thesis, tmp_path):
    configure(thesis, annotators_per_document=1, double_share=0)
    cut = corpus.Labelling("kim", Graph.from_cuts(TEXT, [28]), origin=corpus.Origin(corpus.Layers.SEGMENTS))
    write_corpus([corpus.Document("case-1", TEXT, labellings=(cut,))], stream := io.BytesIO())
    (tmp_path / "cut.json").write_bytes(stream.getvalue())

    importing.import_corpus(project=thesis.project, inputs=[tmp_path / "cut.json"])

    ordering = take(thesis, thesis.ann)
    assert (ordering.layers, ordering.draft.annotation.cuts) == ("order", (28,))


def test_whoever_is_still_cutting_finishes_before_seeing_the_settled_segments(thesis):
    configure(thesis, proposals="on")
    cutting = lifecycle.assign(document=thesis.document, name="bob")
    annotate(thesis.document, thesis.adjudicator, cuts=[4], kind=Kind.GOLD, layers="segments")

    assert not assignment.open_to(project=thesis.project, user=thesis.bob)
    begun = lifecycle.start(document=thesis.document, user=thesis.bob)
    assert (begun, begun.draft.annotation.edges) == (cutting, ())
    assert len(begun.draft.annotation.segments) > 1
    lifecycle.submit(annotation=begun, version=begun.version)
    assert lifecycle.start(document=thesis.document, user=thesis.bob).draft.annotation.cuts == (4,)


def test_a_wrong_settled_cut_can_be_mended_and_the_ordering_begins_again(thesis):
    configure(thesis, annotators_per_document=1, double_share=0)
    finish(thesis, thesis.ann, cuts=[28])
    ordering = take(thesis, thesis.ann)
    edit(ordering, thesis.ann, type="chain", segments=[0, 28])
    lifecycle.skip(annotation=ordering, user=thesis.ann, reason="The fainting needs a segment of its own")

    gold = lifecycle.reopen(annotation=thesis.document.annotations.get(kind=Kind.GOLD), user=thesis.adjudicator)
    assert adjudication.start_next(project=thesis.project, user=thesis.adjudicator) == gold
    with pytest.raises(ConflictError, match="being adjudicated"):
        lifecycle.reopen(annotation=ordering, user=thesis.manager)
    edit(gold, thesis.adjudicator, type="split", offset=9)
    lifecycle.submit(annotation=gold, version=gold.version)
    lifecycle.assign(document=thesis.document, name="ann")

    again = take(thesis, thesis.ann)
    assert (again, again.draft.annotation.cuts, again.draft.annotation.edges) == (ordering, (9, 28), ())
    edit(again, thesis.ann, type="chain", segments=[0, 9])
    state = edit(again, thesis.ann, type="undo")
    assert (len(state["segments"]), state["can_undo"]) == (3, False)
    assert [[0, 1]] in [row.snapshot["edges"] for row in again.edits.filter(operation__segments=[0, 28])]


def test_assigning_skipped_work_returns_it_as_it_was(cast):
    skipped = annotate(cast.document, cast.ann, cuts=[4], status="skipped")

    assert lifecycle.assign(document=cast.document, name="ann") == skipped
    assert take(cast, cast.ann).draft.annotation.cuts == (4,)


def test_any_adjudication_of_the_work_stops_its_author_reopening_it(cast):
    annotation = annotate(cast.document, cast.ann)
    annotate(cast.document, cast.adjudicator, kind=Kind.GOLD, layers="segments")
    ordering = annotate(cast.document, cast.ann, layers="order")

    with pytest.raises(ConflictError, match="settled"):
        lifecycle.reopen(annotation=annotation, user=cast.ann)
    assert lifecycle.reopen(annotation=ordering, user=cast.ann).status == "draft"


@pytest.mark.parametrize("layers", ["both", "order"])
def test_a_skip_holds_a_document_up_once_no_annotator_is_left(cast, signed_in, layers):
    if layers == "order":
        annotate(cast.document, cast.bob, layers="segments")
        annotate(cast.document, cast.adjudicator, kind=Kind.GOLD, layers="segments")
    annotate(cast.document, cast.ann, status="skipped", layers=layers)
    assert held_up(cast) == ["case-1"]  # Only Bob is left, and it needs two.
    annotate(cast.document, cast.bob, layers=layers)
    assert held_up(cast) == ["case-1"]
    assert "1 document is held up" in signed_in(cast.manager).get(reverse("project", args=[cast.project.pk])).text

    members.add(project=cast.project, name="outsider", role=Role.ANNOTATOR)
    assert held_up(cast) == []


@pytest.mark.parametrize(
    ("name", "kind", "change"),
    [
        ("ann", Kind.WORK, lambda user: user.memberships.all().delete()),
        ("ann", Kind.WORK, lambda user: User.objects.filter(pk=user.pk).update(is_active=False)),
        ("ann", Kind.WORK, lambda user: User.objects.filter(pk=user.pk).update(password="!imported")),
        ("adjudicator", Kind.GOLD, lambda user: user.memberships.update(role=Role.ANNOTATOR)),
    ],
)
def test_work_that_its_author_cannot_get_at_holds_a_document_up(cast, name, kind, change):
    annotate(cast.document, getattr(cast, name), status="draft", kind=kind)
    assert held_up(cast) == []

    change(getattr(cast, name))

    assert held_up(cast) == ["case-1"]
