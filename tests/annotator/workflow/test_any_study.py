"""Whatever people do, in whatever order, the study can be finished or the manager is told what holds it up."""

import random
from contextlib import suppress

import pytest
from django.core.exceptions import PermissionDenied

from annotator.corpus import progress
from annotator.editor import editing
from annotator.models import Annotation, Kind, Protocol, Role
from annotator.projects import members, projects
from annotator.workflow import adjudication, assignment, held_up, lifecycle
from inference.errors import InputError
from tests.cast import TEXT

COUNTERS = ("taken", "submitted", "settled", "has_gold")


def finish(annotation, chance):
    if annotation and annotation.status == Annotation.Status.DRAFT:
        cut = {"type": "split", "offset": chance.choice([9, 28, 28])}
        with suppress(InputError):  # The cut is there already, or the segments are settled.
            key, version = f"edit-{annotation.version}", annotation.version
            editing.apply_edit(
                annotation=annotation, user=annotation.annotator, key=key, version=version, operation=cut
            )
        lifecycle.submit(annotation=annotation, version=annotation.version)
    return annotation


def act(cast, chance):
    cast.project.refresh_from_db()
    project, user = cast.project, chance.choice([cast.ann, cast.bob])
    document = chance.choice(project.documents.order_by("pk"))
    annotation = chance.choice([*document.annotations.order_by("pk")] or [None])
    membership = project.memberships.filter(user=user).first()
    settings = {"annotators_per_document": chance.choice([1, 2]), "protocol": chance.choice(Protocol.values)}
    actions = [
        lambda: membership and lifecycle.next_document(project=project, user=user),
        lambda: membership and finish(lifecycle.start(document=document, user=user), chance),
        lambda: membership and finish(lifecycle.next_document(project=project, user=user), chance),
        lambda: lifecycle.assign(document=document, name=chance.choice(["ann", "bob", "manager"])),
        lambda: annotation and lifecycle.skip(annotation=annotation, user=cast.manager, reason="No"),
        lambda: annotation and lifecycle.reopen(annotation=annotation, user=chance.choice([user, cast.manager])),
        lambda: adjudication.start(document=document, user=cast.adjudicator),
        lambda: finish(adjudication.start_next(project=project, user=cast.adjudicator), chance),
        lambda: projects.update_project(project_id=project.pk, **settings),
        lambda: members.remove(membership=membership) if membership and chance.random() < 0.4 else None,
        lambda: members.add(project=project, name=user.username, role=Role.ANNOTATOR),
    ]
    with suppress(InputError, PermissionDenied):
        chance.choice(actions)()


def press_next_until_nothing_is_left(cast, chance):
    cast.project.refresh_from_db()
    for user in (cast.ann, cast.bob):
        cast.project.memberships.get_or_create(user=user)

    def has_finished_something():
        project, manager = cast.project, cast.manager
        annotators = [cast.ann, cast.bob] + [manager] * assignment.unfinished(project=project, user=manager).exists()
        done = [finish(lifecycle.next_document(project=project, user=user), chance) for user in annotators]
        done += [
            finish(adjudication.start_next(project=project, user=user), chance) for user in (cast.adjudicator, manager)
        ]
        return any(done)

    while has_finished_something():
        pass


@pytest.mark.parametrize("seed", range(8))
def test_every_document_ends_ordered_or_is_shown_as_held_up(cast, seed):
    chance = random.Random(seed)
    cast.project.documents.create(external_id="case-2", text=TEXT, double_draw=0)
    cast.project.documents.filter(external_id="case-1").update(double_draw=99)
    projects.update_project(project_id=cast.project.pk, proposals="off", protocol=Protocol.values[seed % 2])

    for _ in range(40):
        act(cast, chance)
    press_next_until_nothing_is_left(cast, chance)

    kept = list(cast.project.documents.order_by("pk").values_list(*COUNTERS))
    progress.recount(cast.project.documents.all())
    assert list(cast.project.documents.order_by("pk").values_list(*COUNTERS)) == kept
    for document in progress.with_progress(cast.project).exclude(pk__in=held_up.documents(cast.project).values("pk")):
        finished = document.annotations.finished()
        story = list(document.annotations.values_list("annotator__username", "kind", "layers", "status"))
        assert document.state in ("annotated", "gold"), story
        assert finished.exclude(layers="segments").exists(), story
        if settled := finished.filter(kind=Kind.GOLD, layers="segments").first():
            segments = settled.draft.annotation.segments
            assert all(one.draft.annotation.segments == segments for one in finished.filter(layers="order")), story
