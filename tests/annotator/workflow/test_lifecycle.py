from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection

from annotator.core.errors import ConflictError
from annotator.corpus import progress
from annotator.models import Annotation, Kind, Proposals, Protocol, QueueOrder, User
from annotator.projects import members, projects
from annotator.workflow import lifecycle
from inference.errors import InputError
from inference.graph.annotation import Annotation as Graph
from inference.graph.draft import Draft
from tests.cast import TEXT, annotate, make_cast


def configure(cast, **settings):
    cast.project = cast.document.project = projects.update_project(project_id=cast.project.pk, **settings)


def add(cast, name, **fields):
    return cast.project.documents.create(external_id=name, text=TEXT, **fields)


def take(cast, user):
    return lifecycle.next_document(project=cast.project, user=user)


def finish(cast, user, cuts=None):
    annotation = take(cast, user)
    if annotation and cuts is not None:
        annotation.snapshot = Draft(Graph.from_cuts(TEXT, cuts)).to_snapshot()
        annotation.save()
    return annotation and lifecycle.submit(annotation=annotation, version=annotation.version)


def everything_for(cast, user):
    return [annotation.document.external_id for annotation in iter(lambda: finish(cast, user), None)]


def state_of(cast):
    return progress.with_progress(cast.project).get(pk=cast.document.pk).state


def test_each_document_gets_the_projects_number_of_annotators(cast):
    add(cast, "case-2")

    assert everything_for(cast, cast.ann) == everything_for(cast, cast.bob) == ["case-1", "case-2"]
    assert everything_for(cast, cast.adjudicator) == []


def test_only_the_drawn_share_is_annotated_twice(cast):
    cast.document.delete()
    for draw in (0, 24, 25, 99):
        add(cast, f"draw-{draw}", double_draw=draw)
    configure(cast, annotators_per_document=1, double_share=25)

    assert len(everything_for(cast, cast.ann)) == 4
    assert everything_for(cast, cast.bob) == ["draw-0", "draw-24"]


def test_asking_again_returns_the_unfinished_work(cast):
    add(cast, "case-2")

    assert take(cast, cast.ann) == take(cast, cast.ann)


def test_the_queue_can_start_with_the_most_doubtful(cast):
    add(cast, "sure", uncertainty=0.1)
    add(cast, "unsure", uncertainty=0.9)
    configure(cast, queue_order=QueueOrder.DOUBTFUL)

    assert everything_for(cast, cast.ann) == ["unsure", "sure", "case-1"]


def test_people_asking_at_once_never_overfill_a_document(transactional_db):
    cast = make_cast()
    add(cast, "case-2")
    configure(cast, proposals=Proposals.OFF)
    crowd = [User.objects.create(username=f"person-{number}") for number in range(8)]
    for user in crowd:
        cast.project.memberships.create(user=user)
    together = Barrier(len(crowd))

    def ask(user):
        together.wait()
        try:
            annotation = take(cast, user)
            return annotation.document.external_id if annotation else ""
        finally:
            connection.close()

    with ThreadPoolExecutor(len(crowd)) as pool:
        assert sorted(pool.map(ask, crowd)) == ["", "", "", "", "case-1", "case-1", "case-2", "case-2"]


def test_assigned_work_comes_first_and_may_exceed_the_places(cast):
    full = add(cast, "full")
    annotate(full, cast.bob)
    annotate(full, cast.adjudicator)
    with pytest.raises(ConflictError, match="all the annotators it needs"):
        lifecycle.start(document=full, user=cast.ann)

    lifecycle.assign(document=full, name="ann")

    assert everything_for(cast, cast.ann) == ["full", "case-1"]


def test_only_a_member_can_be_assigned_and_only_once(cast):
    lifecycle.assign(document=cast.document, name="ann")

    with pytest.raises(ConflictError, match="already"):
        lifecycle.assign(document=cast.document, name="ann")
    with pytest.raises(InputError, match="No member"):
        lifecycle.assign(document=cast.document, name="outsider")


def test_skipping_frees_the_place_and_keeps_the_reason(cast):
    configure(cast, annotators_per_document=1, double_share=0)
    annotation = take(cast, cast.ann)
    with pytest.raises(InputError, match="Say why"):
        lifecycle.skip(annotation=annotation, user=cast.ann, reason=" ")

    lifecycle.skip(annotation=annotation, user=cast.ann, reason="Not English")

    assert Annotation.objects.get(pk=annotation.pk).skip_reason == "Not English"
    assert take(cast, cast.ann) is None
    assert take(cast, cast.bob).document == cast.document
    with pytest.raises(ConflictError, match="gone to someone else"):
        lifecycle.reopen(annotation=annotation, user=cast.ann)


def test_a_stale_submit_is_refused_and_a_repeated_one_does_no_harm(cast):
    annotation = annotate(cast.document, cast.ann, status="draft", version=3)

    with pytest.raises(ConflictError, match="changed elsewhere"):
        lifecycle.submit(annotation=annotation, version=2)
    for _ in range(2):
        lifecycle.submit(annotation=annotation, version=3)

    annotation.refresh_from_db()
    assert (annotation.status, annotation.version) == ("submitted", 4)


def test_a_document_goes_through_its_states(cast):
    states = [state_of(cast)]
    for user in (cast.ann, cast.bob):
        finish(cast, user)
        states.append(state_of(cast))
    gold = annotate(cast.document, cast.adjudicator, kind=Kind.GOLD)
    states.append(state_of(cast))
    lifecycle.reopen(annotation=gold, user=cast.adjudicator)

    assert [*states, state_of(cast)] == ["new", "under-way", "to-adjudicate", "gold", "to-adjudicate"]


def test_once_adjudication_has_begun_only_a_manager_reopens(cast):
    annotation = annotate(cast.document, cast.ann)
    annotate(cast.document, cast.adjudicator, kind=Kind.GOLD, status="draft")

    with pytest.raises(ConflictError, match="adjudication"):
        lifecycle.reopen(annotation=annotation, user=cast.ann)
    with pytest.raises(PermissionDenied):
        lifecycle.reopen(annotation=annotation, user=cast.adjudicator)
    lifecycle.reopen(annotation=annotation, user=cast.manager)

    assert take(cast, cast.ann) == annotation


def test_the_control_share_starts_from_the_bare_text(cast):
    cast.document.delete()
    add(cast, "control", control_draw=29)
    add(cast, "assisted", control_draw=30)
    configure(cast, proposals=Proposals.CONTROL, control_share=30)

    control, assisted = finish(cast, cast.ann), finish(cast, cast.ann)

    assert (control.assisted, control.draft.annotation.cuts, control.proposal) == (False, (), "")
    assert assisted.assisted is True
    assert assisted.proposal


def test_differing_segmentations_are_settled_before_anyone_orders(cast):
    configure(cast, protocol=Protocol.SEGMENTS_FIRST)
    assert finish(cast, cast.ann, cuts=[9]).layers == finish(cast, cast.bob, cuts=[28]).layers == "segments"
    assert take(cast, cast.ann) is None

    gold = annotate(cast.document, cast.adjudicator, cuts=[9, 28], kind=Kind.GOLD, layers="segments")

    for user in (cast.ann, cast.bob):
        ordering = finish(cast, user)
        assert (ordering.layers, ordering.draft.annotation.cuts) == ("order", (9, 28))
    assert take(cast, cast.manager) is None
    with pytest.raises(ConflictError, match="cannot change while"):
        lifecycle.reopen(annotation=gold, user=cast.manager)


def test_equal_segmentations_settle_themselves(cast):
    configure(cast, protocol=Protocol.SEGMENTS_FIRST)
    finish(cast, cast.ann, cuts=[28])
    assert take(cast, cast.ann) is None
    finish(cast, cast.bob, cuts=[28])

    assert take(cast, cast.ann).draft.annotation.cuts == (28,)


def test_asking_for_fewer_annotators_moves_waiting_documents_on(cast):
    configure(cast, protocol=Protocol.SEGMENTS_FIRST)
    finish(cast, cast.ann)

    configure(cast, annotators_per_document=1, double_share=0)

    assert take(cast, cast.ann).layers == "order"


def test_the_protocol_cannot_change_under_unfinished_work(cast):
    take(cast, cast.ann)

    with pytest.raises(ConflictError, match="unfinished"):
        configure(cast, protocol=Protocol.SEGMENTS_FIRST)


def test_removing_a_member_keeps_their_work_and_frees_their_places(cast):
    second = add(cast, "case-2")
    finish(cast, cast.ann)
    take(cast, cast.ann)

    members.remove(membership=cast.project.memberships.get(user=cast.ann))

    kept = cast.ann.annotations.filter(snapshot__isnull=False).order_by("pk")
    assert [annotation.status for annotation in kept] == ["submitted", "skipped"]
    second.refresh_from_db()
    assert second.taken == 0
