import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from annotator.agreement import reports
from annotator.core.errors import ConflictError
from annotator.editor import editing
from annotator.learning import training
from annotator.models import Document, Job, Kind, Role
from annotator.projects import members, projects
from annotator.scoring import practice_scores
from annotator.timelines import patients
from annotator.transfer import exporting
from annotator.workflow import held_up, lifecycle
from tests.cast import TEXT, annotate
from tests.forms import buttons_on, form_on

FLASHBACK = [(1, 0), (0, 2)]


@pytest.fixture
def example(cast):
    """A gold document, marked for practice, that was added after the project's one ordinary document."""
    cast.project = projects.update_project(project_id=cast.project.pk, proposals="off")
    document = cast.project.documents.create(external_id="example", text=TEXT, candidates=[9, 28])
    cast.gold = annotate(document, cast.manager, edges=FLASHBACK, kind=Kind.GOLD)
    practice_scores.mark(document=document, wanted=True, by=cast.manager)
    return document


def next_for(cast, user):
    return lifecycle.next_document(project=cast.project, user=user)


def edit(annotation, *operations):
    for operation in operations:
        version = annotation.version
        editing.apply_edit(
            annotation=annotation, user=annotation.annotator, key=str(version), version=version, operation=operation
        )


def practise(cast, user):
    """One cut of the gold's two, and the last segment put first: one cut to add, and one segment to move."""
    annotation = next_for(cast, user)
    move = {"type": "move", "segments": [28], "placement": "before", "anchor": 0}
    edit(annotation, {"type": "split", "offset": 28}, move)
    return lifecycle.submit(annotation=annotation, version=annotation.version)


def test_a_new_annotator_practises_first_and_sees_the_gold_only_after_submitting(cast, example, signed_in):
    client = signed_in(cast.ann)
    assert "Annotate" not in buttons_on(client, reverse("documents", args=[cast.project.pk]))
    with pytest.raises(ConflictError, match="practice documents come first"):
        lifecycle.start(document=cast.document, user=cast.ann)

    begun = next_for(cast, cast.ann)
    address = reverse("api:against-gold", args=[begun.pk])
    assert (begun.document, begun.kind, client.get(address).status_code) == (example, "practice", 409)
    assert practise(cast, cast.ann) == begun

    found = client.get(address).json()
    assert [found["figures"][name] for name in ("corrections", "boundary_errors", "segments_to_move")] == [2, 1, 1]
    assert found["differing_cuts"] == [{"offset": 9, "cut_by": "gold"}]
    assert client.get(reverse("editor", args=[cast.gold.pk])).status_code == 404
    assert signed_in(cast.bob).get(address).status_code == 404
    assert next_for(cast, cast.ann).document == cast.document


def test_an_annotator_is_not_shown_the_gold_of_their_real_work(cast, signed_in):
    work = annotate(cast.document, cast.ann)
    annotate(cast.document, cast.manager, kind=Kind.GOLD)
    address = reverse("api:against-gold", args=[work.pk])
    assert [signed_in(user).get(address).status_code for user in (cast.ann, cast.adjudicator)] == [409, 200]


def test_reviewers_see_everyones_scores_and_an_annotator_only_their_own(cast, example, signed_in):
    practise(cast, cast.ann)

    def seen_by(user):
        found = signed_in(user).get(reverse("api:practice", args=[cast.project.pk])).json()["trainees"]
        return [(one["annotator"], one["due"], one["figures"]["corrections"]) for one in found]

    assert seen_by(cast.manager) == [("ann", 0, 2), ("bob", 1, None)]
    assert seen_by(cast.bob) == [("bob", 1, None)]


def test_practice_is_optional_for_those_who_had_submitted_work_and_for_reviewers(cast, signed_in):
    projects.update_project(project_id=cast.project.pk, proposals="off")
    example = cast.project.documents.create(external_id="example", text=TEXT)
    annotate(example, cast.ann)
    annotate(example, cast.manager, kind=Kind.GOLD)
    annotate(cast.project.documents.create(external_id="earlier", text=TEXT), cast.bob)
    page = reverse("document", args=[example.pk])
    form_on(signed_in(cast.manager), page, "Use for practice").send(signed_in(cast.manager))

    assert [next_for(cast, user).kind for user in (cast.bob, cast.adjudicator)] == ["work", "work"]
    assert ["Practise" in buttons_on(signed_in(user), page) for user in (cast.bob, cast.ann)] == [True, False]


def test_only_a_manager_marks_and_only_gold(cast, example):
    with pytest.raises(ConflictError, match="has none yet"):
        practice_scores.mark(document=cast.document, wanted=True, by=cast.manager)
    with pytest.raises(PermissionDenied):
        practice_scores.mark(document=example, wanted=False, by=cast.adjudicator)

    begun = next_for(cast, cast.ann)
    practice_scores.mark(document=example, wanted=False, by=cast.manager)
    assert (next_for(cast, cast.ann), next_for(cast, cast.bob).kind) == (begun, "work")


def test_practice_counts_in_no_kappa_training_timeline_or_export(cast, example, signed_in):
    project = projects.update_project(project_id=cast.project.pk, times=True, retrain_every=1)
    Document.objects.filter(pk=example.pk).update(patient="P7")
    example = Document.objects.get(pk=example.pk)

    def everything():
        split = training.split_of(project)  # A chat server's examples come from it too.
        export = signed_in(cast.manager).get(reverse("api:export", args=[project.pk]))
        shown = [
            patients.record_of(document=example, user=user).notes[0].annotation for user in (cast.ann, cast.manager)
        ]
        return reports.report_of(project), split, export.getvalue(), shown

    before = everything()
    for user in (cast.ann, cast.bob):
        practise(cast, user)
    assert everything() == before
    assert b'"gold"' in before[2]
    assert not Job.objects.filter(function="train").exists()
    assert exporting.contents(project=project, choice=exporting.Choice()).left_out == ["2 practice annotations"]


def test_whoever_has_seen_the_gold_neither_tries_again_nor_works_on_the_document(cast, example):
    done = practise(cast, cast.ann)
    with pytest.raises(ConflictError, match="has been shown the gold"):
        lifecycle.reopen(annotation=done, user=cast.manager)
    with pytest.raises(ConflictError, match="could not count"):
        lifecycle.assign(document=example, name="ann", by=cast.manager)

    lifecycle.reopen(annotation=cast.gold, user=cast.manager)
    annotate(cast.document, cast.ann)
    assert next_for(cast, cast.ann) is None
    assert list(held_up.documents(cast.project)) == [example]


def test_scores_wait_while_the_gold_is_revised_and_then_follow_it(cast, example):
    practise(cast, cast.ann)

    def corrections():
        return practice_scores.trainee(project=cast.project, user=cast.ann).figures["corrections"]

    assert corrections() == 2
    gold = lifecycle.reopen(annotation=cast.gold, user=cast.manager)
    assert (corrections(), next_for(cast, cast.bob).kind) == (None, "work")
    edit(gold, {"type": "merge", "offset": 9})
    lifecycle.submit(annotation=gold, version=gold.version)
    assert corrections() == 1


def test_skipped_practice_is_not_asked_for_again_and_interrupted_practice_is(cast, example):
    lifecycle.skip(annotation=next_for(cast, cast.ann), user=cast.ann, reason="Not my language")
    assert next_for(cast, cast.ann).kind == "work"

    begun = next_for(cast, cast.bob)
    edit(begun, {"type": "split", "offset": 28})
    members.remove(membership=cast.project.memberships.get(user=cast.bob))
    members.add(project=cast.project, name="bob", role=Role.ANNOTATOR)
    resumed = next_for(cast, cast.bob)
    assert (resumed, resumed.status, resumed.graph.cuts) == (begun, "draft", (28,))


def test_the_score_stands_beside_that_of_the_proposal_it_began_from(cast, example):
    cast.project = projects.update_project(project_id=cast.project.pk, proposals="on", protocol="segments-first")
    annotate(example, cast.outsider, [4, 9, 28], [(2, 0), (0, 1), (1, 3)], kind=Kind.PROPOSAL, model_name="tagger")
    begun = next_for(cast, cast.ann)
    edit(begun, {"type": "merge", "offset": 4})
    lifecycle.submit(annotation=begun, version=begun.version)

    (score,) = practice_scores.trainee(project=cast.project, user=cast.ann).practice
    assert (begun.layers, score.corrections_at_start, score.figures["corrections"]) == ("both", 1, 0)
