"""Two people act at the same moment. `.ci/postgres` runs these on PostgreSQL too, where each lock must be asked for."""

from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection

from annotator.corpus import progress
from annotator.editor import editing
from annotator.learning import promotion, registry, training
from annotator.models import Annotation, Document, Job, Kind, Project, Protocol, Role, TrainedModel
from annotator.models.documents import COUNTERS
from annotator.projects import members, projects
from annotator.workflow import adjudication, lifecycle
from inference.errors import InputError
from tests.cast import TEXT, annotate, make_cast

# How long the second has to slip in. A slow machine can make a test lenient, but never fail it.
GAP_SECONDS = 0.15


@pytest.fixture
def cast(transactional_db):
    cast = make_cast()
    configure(cast, proposals="off")
    yield cast
    counted = list(Document.objects.order_by("pk").values_list(*COUNTERS))
    progress.recount(Document.objects.all())
    assert list(Document.objects.order_by("pk").values_list(*COUNTERS)) == counted


@pytest.fixture(params=["as listed", "reversed"])
def either_first(request):
    return race if request.param == "as listed" else lambda one, other: race(other, one)[::-1]


def race(first, second):
    """Stop `first` between its checks and its first write, and start `second` then. A refusal gives None."""
    has_checked, may_write = Event(), Event()

    def pause(execute, sql, *arguments):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            has_checked.set()
            may_write.wait()
        return execute(sql, *arguments)

    def attempt(action, *wrappers):
        connection.execute_wrappers.extend(wrappers)
        try:
            return action() or True
        except (InputError, PermissionDenied):
            return None
        finally:
            has_checked.set()
            connection.execute_wrappers.clear()
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        one = pool.submit(attempt, first, pause)
        has_checked.wait()
        other = pool.submit(attempt, second)
        wait([other], GAP_SECONDS)
        may_write.set()
        return one.result(), other.result()


def configure(cast, **settings):
    return projects.update_project(project_id=cast.project.pk, **settings)


def fresh(row):
    """Each request reads its own copy."""
    return type(row).objects.get(pk=row.pk)


def taking(cast, user):
    return lambda: lifecycle.next_document(project=fresh(cast.project), user=user)


def submitting(annotation, user=None):
    return lambda: lifecycle.submit(annotation=fresh(annotation), version=annotation.version, user=user)


def dispute(cast, document):
    return annotate(document, cast.ann), annotate(document, cast.bob, cuts=[28])


def test_the_last_place_on_a_document_goes_to_one_person(cast):
    configure(cast, annotators_per_document=1, double_share=0)
    race(taking(cast, cast.ann), taking(cast, cast.bob))
    assert Annotation.objects.get().annotator == cast.ann


def test_someone_removed_while_they_take_a_document_keeps_no_place(cast, either_first):
    either_first(taking(cast, cast.ann), lambda: members.remove(membership=cast.ann.memberships.get()))
    assert not cast.ann.memberships.exists()
    assert not Annotation.objects.unfinished().exists()


def test_work_is_never_begun_under_the_protocol_that_is_being_left(cast, either_first):
    work, _ = either_first(taking(cast, cast.ann), lambda: configure(cast, protocol=Protocol.SEGMENTS_FIRST))
    assert (Project.objects.get().protocol, work.layers) in [("together", "both"), ("segments-first", "segments")]


def test_two_equal_segmentations_that_arrive_together_are_settled_once(cast):
    configure(cast, protocol=Protocol.SEGMENTS_FIRST)
    cuts = [annotate(cast.document, user, layers="segments", status="draft") for user in (cast.ann, cast.bob)]
    assert all(race(*map(submitting, cuts)))
    assert Annotation.objects.filter(kind=Kind.GOLD).count() == 1


def test_work_is_either_submitted_or_taken_back(cast, either_first):
    work = annotate(cast.document, cast.ann, status="draft")
    submitted, taken_back = either_first(
        submitting(work), lambda: lifecycle.skip(annotation=fresh(work), user=cast.manager, reason="Late")
    )
    assert (bool(submitted), bool(taken_back), fresh(work).status) in [
        (True, False, "submitted"),
        (False, True, "skipped"),
    ]


def test_an_edit_from_another_tab_is_never_submitted_unseen(cast, either_first):
    work, merge = annotate(cast.document, cast.ann, status="draft"), {"type": "merge", "offset": 9}
    either_first(
        submitting(work),
        lambda: editing.apply_edit(annotation=fresh(work), user=cast.ann, key="tab", version=0, operation=merge),
    )
    assert (fresh(work).status, fresh(work).graph.cuts) in [("submitted", (9, 28)), ("draft", (28,))]


def test_two_adjudicators_who_ask_together_get_different_documents(cast):
    for document in (cast.document, cast.project.documents.create(external_id="case-2", text=TEXT)):
        dispute(cast, document)
    one, other = race(
        lambda: adjudication.start_next(project=fresh(cast.project), user=cast.adjudicator),
        lambda: adjudication.start_next(project=fresh(cast.project), user=cast.manager),
    )
    assert (one.document.external_id, other.document.external_id) == ("case-1", "case-2")


def test_gold_is_credited_to_the_one_adjudicator_whose_submission_counted(cast):
    dispute(cast, cast.document)
    gold = adjudication.start(document=cast.document, user=cast.adjudicator)
    assert race(submitting(gold, cast.manager), submitting(gold, cast.adjudicator))[1] is None
    assert fresh(gold).annotator == cast.manager


def test_gold_is_never_made_from_work_that_is_being_reopened(cast):
    work, _ = dispute(cast, cast.document)
    gold = adjudication.start(document=cast.document, user=cast.adjudicator)
    race(lambda: lifecycle.reopen(annotation=fresh(work), user=cast.manager), submitting(gold))
    assert (fresh(work).status, fresh(gold).status) == ("draft", "draft")


def test_an_author_cannot_reopen_work_as_its_adjudication_begins(cast):
    work, _ = dispute(cast, cast.document)
    race(
        lambda: adjudication.start(document=fresh(cast.document), user=cast.adjudicator),
        lambda: lifecycle.reopen(annotation=fresh(work), user=cast.ann),
    )
    assert fresh(work).status == "submitted"


def test_two_managers_cannot_each_remove_the_other(cast):
    cast.ann.memberships.update(role=Role.MANAGER)
    race(
        lambda: members.remove(membership=cast.ann.memberships.get(), by=cast.manager),
        lambda: members.remove(membership=cast.manager.memberships.get(), by=cast.ann),
    )
    assert cast.project.memberships.get(role=Role.MANAGER).user == cast.manager


def test_the_second_of_two_managers_who_save_together_is_told(cast):
    seen = {"guidelines": projects.fingerprint(cast.project.guidelines)}
    _, second = race(
        lambda: configure(cast, seen=seen, guidelines="Mine."), lambda: configure(cast, seen=seen, guidelines="Yours.")
    )
    assert (second, Project.objects.get().guidelines) == (None, "Mine.")


def test_training_that_is_asked_for_twice_starts_once(cast):
    annotate(cast.document, cast.ann)
    race(*[lambda: training.start(project=fresh(cast.project), user=cast.manager)] * 2)
    assert Job.objects.filter(function="train").count() == 1


def promoting(version):
    better, worse = ({"corrections": corrections} for corrections in (1.0, 2.0))
    evaluation = promotion.Evaluation(version.project.active_model, True, 5, better, worse, [])
    return lambda: promotion.conclude(fresh(version), evaluation)


def add_version(cast, number):
    return cast.project.versions.create(number=number, source=TrainedModel.Source.TRAINED, digest=number, size=1)


def test_a_rollback_stands_against_training_that_ends_at_that_moment(cast, either_first):
    cast.project.active_model = add_version(cast, 1)
    cast.project.save(update_fields=["active_model"])
    either_first(promoting(add_version(cast, 2)), lambda: registry.use(project=fresh(cast.project), version=None))
    assert Project.objects.values_list("active_model", "model_pinned").get() == (None, True)


def test_a_version_is_never_both_removed_and_put_in_use(cast, either_first):
    version = add_version(cast, 1)
    either_first(promoting(version), lambda: registry.remove(version=fresh(version)))
    assert fresh(version).removed != (Project.objects.get().active_model == version)
