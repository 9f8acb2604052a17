from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.learning import proposals, registry
from annotator.models import Document, Kind, Proposal, ProposalClaim, Proposals, Protocol, QueueOrder, TrainedModel
from annotator.workflow import lifecycle, lookahead
from inference.learning.model import Model, load_model
from tests.cast import TEXT, annotate
from tests.diaries import diary_model


@pytest.fixture(autouse=True)
def two_ahead(monkeypatch):
    monkeypatch.setattr(lookahead, "DOCUMENTS_AHEAD", 2)
    monkeypatch.setattr(lookahead, "DOCUMENTS_PER_MEMBER", 0)


@pytest.fixture
def documents(cast):
    return [cast.document, *(cast.project.documents.create(external_id=name, text=TEXT) for name in "abcde")]


@pytest.fixture
def catch_up():
    worker = lookahead.Lookahead()

    def run():
        while worker.advance():
            pass

    return run


def proposed():
    return list(Proposal.objects.order_by("pk").values_list("pk", flat=True))


def ids(documents):
    return [document.pk for document in documents]


def forbid_the_model(monkeypatch):
    monkeypatch.setattr(Model, "propose", lambda *args, **options: pytest.fail("the model ran"))


def test_next_document_finds_its_proposal_ready(cast, documents, catch_up, monkeypatch):
    expected = load_model().propose(TEXT, times=False).annotation
    catch_up()
    assert proposed() == ids(documents[:2])
    forbid_the_model(monkeypatch)
    assert lifecycle.next_document(project=cast.project, user=cast.ann).graph == expected


def test_the_worker_stays_ahead_of_the_quickest_and_of_the_slowest(cast, documents, catch_up):
    for document in documents[:3]:
        annotate(document, cast.ann)
    catch_up()
    assert proposed() == ids(documents[:2] + documents[3:5])


def test_it_follows_the_queue_as_people_take_documents(cast, documents, catch_up):
    catch_up()
    lifecycle.next_document(project=cast.project, user=cast.ann)
    catch_up()
    assert proposed() == ids(documents[:3])


def test_it_goes_by_the_order_of_the_queue_and_by_what_was_assigned(cast, documents):
    cast.project.queue_order = QueueOrder.DOUBTFUL
    Document.objects.filter(pk=documents[3].pk).update(uncertainty=0.4)
    annotate(documents[5], cast.bob)
    lifecycle.assign(document=documents[5], name="ann")
    assert lookahead.upcoming(cast.project, 2) == ids([documents[3], documents[5], documents[0]])


def test_a_new_model_proposes_again(cast, catch_up):
    catch_up()
    version = registry.add(project=cast.project, user=None, model=diary_model(), source=TrainedModel.Source.UPLOADED)
    registry.use(project=cast.project, version=version)
    catch_up()
    assert Proposal.objects.get().model_name == diary_model().name


def test_settled_segments_are_ordered_ahead(cast, catch_up, monkeypatch):
    cast.project.protocol = Protocol.SEGMENTS_FIRST
    cast.project.save()
    catch_up()
    annotate(cast.document, cast.adjudicator, [4, 32], kind=Kind.GOLD, layers="segments")
    catch_up()
    forbid_the_model(monkeypatch)
    graph = lifecycle.next_document(project=cast.project, user=cast.ann).graph
    assert (graph.cuts, bool(graph.edges)) == ((4, 32), True)


def test_without_proposals_only_the_candidates_are_found(cast, catch_up):
    cast.project.proposals = Proposals.OFF
    cast.project.save()
    catch_up()
    assert (proposed(), 28 in Document.objects.get().candidates) == ([], True)


def test_an_unchanged_queue_costs_one_query(cast, catch_up, django_assert_num_queries):
    catch_up()
    with django_assert_num_queries(1):
        catch_up()


def test_a_document_that_the_model_fails_on_holds_nothing_up_and_is_tried_again_later(documents, monkeypatch):
    prepare, tried = proposals.prepare, []

    def fail_at_first(*, document, settled):
        tried.append(document.pk)
        if len(tried) == 1:
            raise MemoryError
        prepare(document=document, settled=settled)

    monkeypatch.setattr(proposals, "prepare", fail_at_first)
    monkeypatch.setattr(lookahead, "TURN_SECONDS", 600)
    lookahead.Lookahead().advance()
    lookahead.Lookahead().advance()
    assert (proposed(), tried.count(documents[0].pk)) == ([documents[1].pk], 1)

    ProposalClaim.objects.update(made=timezone.now() - timedelta(hours=1))
    lookahead.Lookahead().advance()
    assert (proposed(), ProposalClaim.objects.count()) == (ids(documents[:2]), 0)
