from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from annotator.chat import choices, overview, scoring, servers
from annotator.learning import outside_proposals, training
from annotator.models import AccessEntry, ChatChoice, ChatRequest, Job, Kind
from annotator.projects import projects
from annotator.workflow import lifecycle
from benchmarks.chat.loopback import completion
from inference import Annotation as Graph
from inference import load_model
from inference.corpus import Labelling, Layers, Origin, Status
from tests.cast import annotate
from tests.chat_server import clauses_of, newest_first, prompt_of, refusal
from tests.diaries import add_diaries, diary, finish_diaries

SOURCE = "big via Ward GPU"


@pytest.fixture
def diaries(cast):
    cast.document.delete()
    return add_diaries(cast.project, range(3))


def states(project):
    return [(state.status, state.message) for state in overview.states(project, overview.documents(project))]


def begin(document, user):
    document.refresh_from_db()
    return lifecycle.start(document=document, user=user)


def test_nothing_is_sent_until_a_manager_has_read_the_notice_and_agreed(
    cast, server, stand_in, signed_in, ask, run_jobs
):
    manager, address = signed_in(cast.manager), reverse("chat-choose", args=[cast.project.pk, server.pk])
    notice = manager.get(address).text
    assert all(fact in notice for fact in (stand_in.address, "Run by the hospital.", "three gold documents"))
    form = {"scope": "ahead", "destination": server.destination}
    assert "unless you confirm" in manager.post(address, form).text
    assert manager.post(address, form | {"agreed": "on", "destination": "stale"}).status_code == 409
    assert (ask(), stand_in.requests) == (None, [])
    manager.post(address, form | {"agreed": "on"})
    assert not DBTaskResult.objects.exists(), "imports and exports must not queue behind a slow server"
    run_jobs()
    assert "1 answered" in manager.get(reverse("chat", args=[cast.project.pk])).text
    assert not {"case-1", "Falls", "manager"} & set(prompt_of(stand_in.requests[0]).split())


def test_the_built_in_model_serves_until_the_answer_is_there(cast, diaries, choose, ask):
    choose()
    early = begin(diaries[0], cast.ann)
    drawn = early.graph
    job = ask()
    assert (job.status, job.done, job.total, job.message) == ("done", 3, 3, "3 documents got a proposal.")
    late = begin(diaries[1], cast.ann)
    early.refresh_from_db()
    assert (early.model_name, early.graph) == (load_model().name, drawn)
    assert (late.model_name, late.graph) == (SOURCE, diary(1))
    assert ask() is None


def test_it_keeps_ahead_of_the_queue_or_does_all(cast, choose, ask, stand_in, monkeypatch):
    monkeypatch.setattr("annotator.workflow.lookahead.DOCUMENTS_AHEAD", 2)
    monkeypatch.setattr("annotator.workflow.lookahead.DOCUMENTS_PER_MEMBER", 0)
    cast.document.delete()
    documents = add_diaries(cast.project, range(9))
    choose()
    ask()
    assert [status for status, _ in states(cast.project)] == ["done"] * 4 + ["unasked"] * 5
    for number, is_due in enumerate([False, False, True]):
        begin(documents[number], cast.ann)
        assert bool(ask()) == is_due
    choose("all")
    ask()
    assert len(stand_in.requests) == 9


def test_controls_and_documents_with_an_imported_proposal_are_not_sent(cast, diaries, choose, ask, stand_in):
    cast.project.documents.update(control_draw=99)
    cast.project.documents.filter(pk=diaries[0].pk).update(control_draw=0)
    cast.project = projects.update_project(project_id=cast.project.pk, proposals="control")
    outside_proposals.store(document=diaries[1], source="our tagger", annotation=diary(1))
    choose("all")
    ask()
    assert states(cast.project) == [
        ("unasked", "It is a control, and gets no proposal."),
        ("skipped", "It has a proposal from our tagger already."),
        ("done", ""),
    ]
    assert (len(stand_in.requests), ask()) == (1, None)


def test_settled_and_marked_segments_are_ordered_as_they_are(cast, diaries, choose, ask, stand_in):
    cuts = [diary(number).cuts[1:2] for number in (0, 1)]
    annotate(diaries[0], cast.adjudicator, cuts[0], kind=Kind.GOLD, layers=Layers.SEGMENTS)
    marked = Labelling("marked", Graph.from_cuts(diaries[1].text, cuts[1]), Status.PROPOSAL, Origin(Layers.SEGMENTS))
    cast.project.annotations.model.from_labelling(diaries[1], cast.manager, marked).save()
    choose()
    ask()
    for document, own in zip(diaries, cuts, strict=False):
        work = begin(document, cast.ann)
        assert (work.model_name, work.graph.cuts, work.graph.edges) == (SOURCE, own, ((1, 0),))


def test_examples_are_gold_and_never_held_out_and_scoring_compares_like_with_like(
    cast, choose, ask, stand_in, run_jobs
):
    finish_diaries(cast.project, cast.adjudicator, range(8), kind=Kind.GOLD)
    finish_diaries(cast.project, cast.ann, range(8, 16), assisted=True, model_name=SOURCE)
    cast.project = projects.update_project(project_id=cast.project.pk, guidelines="Logs run newest first.")
    choose("scoring")
    assert ask() is None
    stand_in.script = [completion("No.")] * 2
    job = scoring.start(project=cast.project, user=cast.manager)
    run_jobs()
    split = training.split_of(cast.project)
    allowed = {each.text.strip() for each in split.training if each.labellings[0].status == Status.GOLD}
    asked = set()
    for request in stand_in.requests:
        system, *examples, _ = (message["content"] for message in request.body["messages"])
        shown = {" ".join(line.partition(": ")[2] for line in each.splitlines()[2:]) for each in examples[::2]}
        assert ("Logs run newest first." in system, len(shown), shown <= allowed) == (True, 3, True)
        asked.add(" ".join(clauses_of(request)))
    assert asked == {each.text.strip() for each in split.held_out}
    job.refresh_from_db()
    comparison = scoring.latest(cast.project)
    assert (comparison["documents"], comparison["unanswered"]) == (3, 1), job.message
    assert [(row["name"], row["corrections"] > 0) for row in comparison["rows"]] == [
        (SOURCE, False),
        ("The default model", True),
    ]
    assert not outside_proposals.sources(cast.project)
    stand_in.requests.clear()
    scoring.start(project=cast.project, user=cast.manager)
    run_jobs()
    comparison = scoring.latest(cast.project)
    assert (len(stand_in.requests), comparison["documents"]) == (1, 4)
    assert comparison["began_from_it"] == sum(each.labellings[0].annotator == "ann" for each in split.held_out)


def test_scoring_says_when_nothing_is_held_out(cast, choose, stand_in, run_jobs):
    choose("scoring")
    job = scoring.start(project=cast.project, user=cast.manager)
    run_jobs()
    job.refresh_from_db()
    assert (job.status, "no held-out document" in job.message, stand_in.requests) == ("failed", True, [])


def test_a_bad_answer_fails_one_document_until_a_manager_tries_again(cast, diaries, choose, ask, stand_in):
    stand_in.script = [completion("No.")] * 2
    choose()
    assert ask().message == "2 documents got a proposal, and 1 failed."
    assert (states(cast.project)[0], ask()) == (("failed", "The answer is not JSON."), None)
    choices.try_again(project=cast.project, user=cast.manager)
    assert ask().message == "1 document got a proposal."


def test_a_server_that_only_talks_nonsense_is_not_sent_the_whole_project(cast, choose, ask, stand_in):
    add_diaries(cast.project, range(9))
    stand_in.usually = refusal(400, "response_format is not supported")
    choose("all")
    assert "5 documents in a row failed" in ask().message
    assert (len(stand_in.requests), ask()) == (5, None)


def test_an_outage_pauses_for_longer_each_time_and_then_for_good(cast, diaries, choose, ask, stand_in, signed_in):
    stand_in.usually = refusal(503, "Loading model")
    choose()
    pauses = []
    while job := ask():
        assert (job.status, job.message.partition(" (")[0], ask()) == ("failed", "The server is busy", None)
        resume_at = choices.of(cast.project).resume_at
        pauses.append(resume_at and round((resume_at - timezone.now()) / timedelta(minutes=1)))
        ChatChoice.objects.update(resume_at=None)
    assert (pauses, len(stand_in.requests)) == ([1, 5, 15, 60, 240, None], 12)
    manager = signed_in(cast.manager)
    assert "no more start by themselves" in manager.get(reverse("chat", args=[cast.project.pk])).text
    stand_in.usually = newest_first
    assert manager.post(reverse("api:chat-try-again", args=[cast.project.pk])).json()["proposing"]["status"] == "queued"


def test_a_document_that_always_times_out_or_ends_the_worker_holds_up_no_other(cast, diaries, choose, ask, stand_in):
    first = diaries[0].text.strip()
    stand_in.usually = lambda request: refusal(504) if " ".join(clauses_of(request)) == first else newest_first(request)
    diaries[1].chat_requests.create(project=cast.project, source=SOURCE, task="whole", status="sending", attempts=3)
    choose()
    while ask():
        ChatChoice.objects.update(resume_at=None)
    assert states(cast.project) == [
        ("failed", "The server failed (HTTP 504): No."),
        ("failed", "The worker stopped each time that it asked about this document."),
        ("done", ""),
    ]


@pytest.mark.parametrize("change", ["stop", "address", "delete"])
def test_a_change_holds_from_the_next_request_on(cast, diaries, server, choose, ask, stand_in, monkeypatch, change):
    complete = servers.library.ChatServer.complete

    def meanwhile(*args):
        if change == "stop":
            choices.stop(project=cast.project, user=cast.manager)
        elif change == "address":
            server.address += "/other"
            servers.save(server=server, key="")
        else:
            cast.project.documents.all().delete()
        return complete(*args)

    monkeypatch.setattr(servers.library.ChatServer, "complete", meanwhile)
    choose()
    assert ask().status == "done"
    assert (len(stand_in.requests), outside_proposals.sources(cast.project), ask()) == (1, [], None)
    assert not ChatRequest.objects.exists()


def test_discarding_keeps_what_work_began_from_and_asks_anew_for_the_rest(cast, diaries, choose, ask, signed_in):
    choose()
    ask()
    begin(diaries[0], cast.ann)
    assert signed_in(cast.manager).post(reverse("api:chat-discard", args=[cast.project.pk])).json() == {"discarded": 2}
    assert ask().message == "2 documents got a proposal."


def test_another_model_replaces_the_proposals_of_the_last(cast, diaries, server, choose, ask):
    choose()
    ask()
    server.model = "bigger"
    servers.save(server=server, key=None)
    assert (ask(), overview.of(cast.project).hindrance) == (None, choices.CHANGED)
    choose()
    ask()
    assert begin(diaries[0], cast.ann).model_name == "bigger via Ward GPU"


def test_the_api_chooses_lists_and_stops(cast, server, signed_in, run_jobs):
    manager, address = signed_in(cast.manager), reverse("api:chat", args=[cast.project.pk])
    (offered,) = manager.get(address).json()["servers"]
    choice = {"server": offered["id"], "destination": offered["destination"], "scope": "all"}
    for _ in range(2):
        assert manager.put(address, choice, "application/json").json()["due"] == 1
    assert Job.objects.count() == 1
    run_jobs()
    listed = manager.get(f"{address}documents/?status=done").json()["results"]
    assert listed == [{"document": cast.document.pk, "status": "done", "message": "", "attempts": 1}]
    assert (manager.delete(address).status_code, manager.get(address).json()["choice"]) == (204, None)


def test_the_access_log_has_every_request_with_the_examples_that_went_along(cast, diaries, choose, ask, stand_in):
    annotate(diaries[0], cast.adjudicator, diary(0).cuts, diary(0).edges, kind=Kind.GOLD)
    choose("all")
    ask()
    entries = AccessEntry.objects.filter(event="sent").order_by("pk")
    assert {(each.user_name, each.channel, each.detail) for each in entries} == {
        ("manager", "job", f"{SOURCE}, at 127.0.0.1")
    }
    assert [each.document_ids for each in entries] == [
        [document.external_id, diaries[0].external_id] for document in diaries[1:]
    ]
    assert len(stand_in.requests) == 2


@pytest.mark.parametrize("times", [True, False])
def test_the_rules_for_times_are_sent_while_times_are_on(cast, choose, ask, stand_in, times):
    cast.project = projects.update_project(project_id=cast.project.pk, times=times)
    choose()
    ask()
    assert ("# Layer 3" in stand_in.requests[0].body["messages"][0]["content"]) == times
