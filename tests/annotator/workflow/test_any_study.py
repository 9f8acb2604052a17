"""What holds of a study, whatever people do and in whatever order. STUDIES=200 in the environment tries more.

That every offered button works is asserted by `RandomStudy`, as it presses them.
"""

import os
from itertools import chain

import pytest
from django.urls import reverse

from annotator.agreement import cache
from annotator.corpus import finished_work, progress
from annotator.models import Annotation, Kind, Role
from annotator.models.documents import COUNTERS
from annotator.projects import documents
from annotator.workflow import adjudication, assignment, lifecycle, practice
from tests.annotator.workflow.random_study import RandomStudy
from tests.scene import undone

STEPS = 60
# The buttons that hand work out or in. Cuts that are all alike are settled by these, and by nothing else.
WORK = {"submit", "Next document", "Annotate", "Continue", "Assign"}


def rows(project):
    return {row["id"]: row for row in Annotation.objects.filter(project=project).values()}


def assert_somebody_chose(gold, study):
    document = gold.document
    work = document.annotations.finished().filter(kind=Kind.WORK, layers__in=[gold.layers, "both"])
    graphs = [row.graph for row in work if gold.layers != "order" or row.graph.cuts == gold.graph.cuts]
    if study.last.get("annotation") != gold.pk:
        study.project.refresh_from_db()
        assert (gold.layers, study.last["name"] in WORK) == ("segments", True)
        assert len(graphs) >= progress.with_progress(study.project).get(pk=document.pk).wanted
        assert {graph.cuts for graph in graphs} == {gold.graph.cuts}
        return
    assert (study.last["name"], study.last["user"]) == ("submit", gold.annotator)
    review, cuts = study.last["review"], [set(graph.cuts) for graph in graphs]
    if len(graphs) < 2:
        assert "nothing was compared" in review["notice"]
    if graphs:
        # These adjudicators only answer questions, so nothing in the gold can be their own idea.
        assert set.intersection(*cuts) <= set(gold.graph.cuts) <= set.union(*cuts)
        if gold.layers != "segments" and len(set(graphs)) == 1:
            assert gold.graph == graphs[0]


def counted(project):
    """All that kappas, training and the queue read."""
    ids = list(project.documents.order_by("pk").values_list("pk", flat=True))
    shared = chain.from_iterable(document.labellings for _, document, _ in cache.read(ids))
    return list(finished_work.values(ids)), list(shared), list(project.documents.order_by("pk").values_list(*COUNTERS))


def assert_practice_stands_apart(project):
    practised = project.annotations.filter(kind=Kind.PRACTICE)
    worked = project.annotations.filter(kind=Kind.WORK)
    assert not set(practised.values_list("document", "annotator")) & set(worked.values_list("document", "annotator"))
    before = counted(project)
    with undone():
        practised.delete()
        progress.recount(project.documents.all())
        assert counted(project) == before


def take_step(study, step):
    before = rows(study.project)
    trainees = [user for user in study.people if practice.due(project=study.project, user=user).exists()]
    result = step()
    after = rows(study.project)
    if study.last["name"] in ("Save", "look"):
        finished = {pk: row for pk, row in before.items() if row["status"] == "submitted"}
        assert {pk: row for pk, row in after.items() if row["status"] == "submitted"} == finished
    for pk, row in after.items():
        if pk not in before and row["kind"] == "work" and study.last["name"] != "Assign":
            assert row["annotator_id"] not in [user.pk for user in trainees]
        if row["kind"] == "practice" and before.get(pk, {}).get("status") == "submitted":
            assert row == before[pk]
        if before.get(pk, {}).get("status") == "submitted":
            assert row == before[pk] or study.last["name"].lower() == "reopen"
        elif (row["kind"], row["status"]) == ("gold", "submitted"):
            assert_somebody_chose(Annotation.objects.get(pk=pk), study)
    return result


def work_until_nothing_is_left(study):
    """Annotators press Next document, and adjudicators Adjudicate next. Nobody does what only a manager can."""
    project, roles = study.project, {member.user: member.role for member in study.project.memberships.order_by("pk")}

    def finish(user, annotation):
        return annotation and take_step(study, lambda: study.act_in_editor(user, annotation.pk, "submit"))

    def has_finished_something(user):
        is_annotator = roles[user] == Role.ANNOTATOR or Role.ANNOTATOR not in roles.values()
        annotates = is_annotator or assignment.unfinished(project=project, user=user)
        if annotates and finish(user, lifecycle.next_document(project=project, user=user)):
            return True
        return roles[user] != Role.ANNOTATOR and finish(user, adjudication.start_next(project=project, user=user))

    while any(map(has_finished_something, roles)):
        pass


def assert_each_document_is_ordered_or_held_up(study):
    project = study.project
    held_up = set(documents.find(project=project, user=study.manager, show="held-up"))
    overview = study.clients[study.manager].get(reverse("project", args=[project.pk])).text
    assert ("held up" in overview) == bool(held_up)
    for document in progress.with_progress(project):
        finished = document.annotations.finished()
        is_done = document.state in ("annotated", "gold") and finished.exclude(layers="segments").exists()
        assert is_done != (document in held_up), list(document.annotations.values_list("annotator", "layers", "status"))
        if settled := finished.filter(kind=Kind.GOLD, layers="segments").first():
            assert all(one.graph.cuts == settled.graph.cuts for one in finished.filter(layers="order"))


@pytest.mark.parametrize("seed", range(int(os.environ.get("STUDIES", "4"))))
def test_a_random_study_keeps_every_rule(cast, signed_in, seed):
    study = RandomStudy(cast, signed_in, seed)
    try:
        for _ in range(STEPS):
            take_step(study, study.step)
        work_until_nothing_is_left(study)

        counters = list(cast.project.documents.order_by("pk").values_list(*COUNTERS))
        progress.recount(cast.project.documents.all())
        assert list(cast.project.documents.order_by("pk").values_list(*COUNTERS)) == counters
        assert_practice_stands_apart(cast.project)
        assert_each_document_is_ordered_or_held_up(study)
    finally:
        print(*study.story, sep="\n")
