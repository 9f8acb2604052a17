import uuid

import pytest
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.core.errors import ConflictError
from annotator.editor import editing, rules
from annotator.models import Annotation, Kind, Proposals
from annotator.workflow import lifecycle
from inference.errors import InputError
from tests.drafts import CHAIN, STARTS, begin, believe

UNDO, REDO, PROPOSE = ({"type": name} for name in ("undo", "redo", "propose"))
JOIN_LAST = {"type": "merge", "offset": STARTS[4]}
FALL_FIRST = {"type": "move", "segments": [STARTS[2]], "placement": "before", "anchor": 0}


@pytest.fixture
def send(cast, signed_in):
    def post(annotation, operation, *, user=None, **fields):
        annotation.refresh_from_db()
        body = {"id": uuid.uuid4().hex, "version": annotation.version, "operation": operation} | fields
        url = reverse("api:editor-edits", args=[annotation.pk])
        reply = signed_in(user or cast.ann).post(url, body, content_type="application/json")
        annotation.refresh_from_db()
        return reply

    return post


def test_an_edit_is_stored_logged_and_answered_with_the_new_state(cast, send):
    draft = begin(cast)
    state = send(draft, FALL_FIRST, id="first").json()
    assert (state["version"], state["edges"]) == (1, [[0, 1], [1, 3], [2, 0], [3, 4]])
    assert state["later"] == [[1, 2, 3, 5], [3, 5], [0, 2, 3, 5], [4, 5], []]
    assert state["steps"] == [[2], [0], [1], [3], [4]]
    assert state["pins"]["pairs"] == [[0, STARTS[2], "backward"]]
    assert (draft.snapshot["edges"], draft.edit_count) == (state["edges"], 1)
    log = [(edit.key, edit.version, edit.snapshot["edges"]) for edit in draft.edits.order_by("version")]
    assert log == [("", 0, [list(edge) for edge in CHAIN]), ("first", 1, state["edges"])]


@pytest.mark.parametrize("operation", [JOIN_LAST, FALL_FIRST], ids=["now-impossible", "still-possible"])
@pytest.mark.parametrize("version", [0, 1])
def test_a_repeated_id_returns_the_state_and_changes_nothing(cast, send, operation, version):
    draft = begin(cast)
    first = send(draft, operation, id="same")
    again = send(draft, operation, id="same", version=version)
    assert (again.status_code, again.json()) == (200, first.json())
    assert (draft.version, draft.edit_count, draft.edits.count()) == (1, 1, 2)


def test_a_stale_version_gets_the_present_state_and_changes_nothing(cast, send):
    draft = begin(cast)
    present = send(draft, JOIN_LAST).json()
    stale = send(draft, FALL_FIRST, version=0)
    assert (stale.status_code, stale.json()["error"]["details"]["state"]) == (409, present)
    assert draft.snapshot["edges"] == [[0, 1], [1, 2], [2, 3]]


def test_an_edit_overtaken_while_it_is_worked_out_loses(cast, monkeypatch):
    draft = begin(cast)

    def overtaken(annotation, operation):
        monkeypatch.undo()
        rival = Annotation.objects.get(pk=draft.pk)
        editing.apply_edit(annotation=rival, user=cast.ann, key="rival", version=0, operation=JOIN_LAST)
        return rules.next_draft(annotation, operation)

    monkeypatch.setattr(rules, "next_draft", overtaken)
    with pytest.raises(ConflictError) as conflict:
        editing.apply_edit(annotation=draft, user=cast.ann, key="slow", version=0, operation=FALL_FIRST)
    assert len(conflict.value.details["state"]["segments"]) == 4
    assert sorted(draft.edits.values_list("key", flat=True)) == ["", "rival"]


def test_a_cycle_is_refused_with_its_path_and_a_repair_that_works(cast, send):
    draft = begin(cast)
    refusal = send(draft, {"type": "connect", "earlier": STARTS[2], "later": 0})
    details = refusal.json()["error"]["details"]
    assert (refusal.status_code, details["path"], draft.version) == (422, STARTS[:3], 0)
    assert [2, 0] in send(draft, details["repair"]).json()["edges"]


@settings(max_examples=20)
@given(st.lists(st.sampled_from(["a", "b", "c", "undo", "undo", "redo"]), max_size=10))
def test_undo_and_redo_walk_like_two_stacks(cast, steps):
    draft, past, future = begin(cast), [""], []
    for number, step in enumerate(steps):
        operation = {"type": step} if step in ("undo", "redo") else {"type": "note", "offset": 0, "target": "segment"}
        edit = {"key": str(number), "version": draft.version, "operation": operation | {"text": step}}
        if (step == "undo" and len(past) == 1) or (step == "redo" and not future):
            with pytest.raises(InputError, match=f"nothing to {step}"):
                editing.apply_edit(annotation=draft, user=cast.ann, **edit)
            continue
        if step == "undo":
            future.append(past.pop())
        elif step == "redo":
            past.append(future.pop())
        elif step != past[-1]:
            past, future = [*past, step], []
        state = editing.apply_edit(annotation=draft, user=cast.ann, **edit)
        assert "".join(note["text"] for note in state["notes"]) == past[-1]
        assert (state["can_undo"], state["can_redo"]) == (len(past) > 1, bool(future))
        assert state["version"] == edit["version"] + 1


def test_submitted_work_takes_no_edits_until_reopened_and_keeps_its_history(cast, send):
    draft = begin(cast)
    send(draft, JOIN_LAST)
    lifecycle.submit(annotation=draft, version=1)
    refusal = send(draft, UNDO)
    assert (refusal.status_code, refusal.json()["error"]["details"]["state"]["editable"]) == (409, False)
    lifecycle.reopen(annotation=draft, user=cast.ann)
    assert len(send(draft, UNDO).json()["segments"]) == 5
    assert len(send(draft, REDO).json()["segments"]) == 4


def test_only_the_author_edits_work_and_any_adjudicator_a_gold(cast, send):
    draft, gold = begin(cast), begin(cast, user=cast.adjudicator, kind=Kind.GOLD)
    assert [send(draft, JOIN_LAST, user=user).status_code for user in (cast.bob, cast.manager)] == [404, 403]
    assert [send(gold, JOIN_LAST, user=user).status_code for user in (cast.ann, cast.manager)] == [404, 200]
    assert (draft.version, gold.edits.get(version=1).user) == (0, cast.manager)


def test_proposing_again_honours_pins_and_is_one_step_even_when_asked_twice(cast, send, monkeypatch):
    believe(monkeypatch)
    draft = begin(cast, edges=(), assisted=True)
    send(draft, JOIN_LAST)
    before = send(draft, {"type": "connect", "earlier": STARTS[1], "later": 0}).json()
    proposed = [send(draft, PROPOSE).json() for _ in range(2)][-1]
    assert (len(proposed["segments"]), proposed["edges"]) == (4, [[0, 2], [1, 0], [2, 3]])
    assert (proposed["pins"], draft.edit_count) == (before["pins"], 3)
    assert send(draft, UNDO).json()["edges"] == [[1, 0]]


@pytest.mark.parametrize(("assisted", "proposals"), [(False, Proposals.ON), (None, Proposals.OFF)])
def test_unassisted_work_gets_neither_proposals_nor_doubts(cast, send, signed_in, monkeypatch, assisted, proposals):
    believe(monkeypatch)
    cast.project.proposals = proposals
    cast.project.save()
    draft = begin(cast, assisted=assisted)
    assert "without the model" in send(draft, PROPOSE).json()["error"]["message"]
    assert signed_in(cast.ann).get(reverse("api:editor-review", args=[draft.pk])).json()["questions"] == []


def test_the_model_may_not_redraw_what_annotators_agreed(cast, send):
    gold = begin(cast, user=cast.adjudicator, kind=Kind.GOLD, assisted=None)
    assert send(gold, PROPOSE, user=cast.adjudicator).status_code == 422


def test_a_segments_task_never_gains_an_order(cast, send, monkeypatch):
    believe(monkeypatch)
    draft = begin(cast, cuts=(), edges=(), layers="segments", assisted=True)
    assert send(draft, {"type": "split", "offset": STARTS[2]}).json()["edges"] == []
    for operation in (FALL_FIRST, {"type": "group", "operations": [FALL_FIRST]}):
        assert send(draft, operation).status_code == 422
    proposed = send(draft, PROPOSE).json()
    assert (len(proposed["segments"]), proposed["edges"]) == (5, [])


def test_an_order_task_keeps_its_segments(cast, send, monkeypatch):
    believe(monkeypatch)
    draft = begin(cast, cuts=STARTS[3:], edges=(), layers="order", assisted=True)
    for operation in (JOIN_LAST, {"type": "split", "offset": 4}, {"type": "group", "operations": [JOIN_LAST]}):
        assert "settled" in send(draft, operation).json()["error"]["message"]
    assert send(draft, PROPOSE).json()["edges"] == [[0, 1], [1, 2]]


@pytest.mark.parametrize(
    ("operation", "status"),
    [
        ([], 400),
        ({}, 422),
        ({"type": ["split"]}, 422),
        ({"type": "split", "offset": 10**30}, 422),
        ({"type": "note", "offset": 0, "target": "segment", "text": "a\x00b"}, 400),
        ({"type": "note", "offset": 0, "target": "segment", "text": "\ud83d"}, 400),
        ({"type": "note", "offset": 0, "target": "segment", "text": r"C:\u0000 🙂"}, 200),
    ],
)
def test_a_malformed_operation_is_refused_and_an_odd_one_is_not(cast, send, operation, status):
    draft = begin(cast)
    assert (send(draft, operation).status_code, draft.version) == (status, int(status == 200))


def test_an_edit_makes_few_queries(cast, signed_in, send, django_assert_max_num_queries):
    draft, client = begin(cast), signed_in(cast.ann)
    send(draft, JOIN_LAST)
    body = {"id": "second", "version": 1, "operation": FALL_FIRST}
    with django_assert_max_num_queries(9):
        reply = client.post(reverse("api:editor-edits", args=[draft.pk]), body, content_type="application/json")
    assert reply.status_code == 200


def test_active_time_adds_up_for_the_author_of_a_draft_alone(cast, signed_in):
    draft = begin(cast)

    def report(user, seconds):
        url = reverse("api:editor-active-time", args=[draft.pk])
        return signed_in(user).post(url, {"seconds": seconds}, content_type="application/json").status_code

    assert [report(cast.ann, 30), report(cast.ann, 12), report(cast.manager, 5), report(cast.ann, -1)] == [
        204,
        204,
        403,
        400,
    ]
    lifecycle.submit(annotation=draft, version=0)
    report(cast.ann, 30)
    draft.refresh_from_db()
    assert draft.active_seconds == 42


def test_an_id_used_again_for_another_operation_is_a_conflict(cast, send):
    draft = begin(cast)
    send(draft, JOIN_LAST, id="edit-0")
    reply = send(draft, FALL_FIRST, id="edit-0")
    assert (reply.status_code, draft.version) == (409, 1)
    assert "belongs to another edit" in reply.json()["error"]["message"]


def test_an_undo_or_redo_that_names_an_edit_concerns_no_other(cast, send):
    draft = begin(cast)
    send(draft, JOIN_LAST, id="join")
    send(draft, FALL_FIRST, id="move")
    assert send(draft, FALL_FIRST, id="changes-nothing").json()["undo"] == {"id": "move", "type": "move"}
    assert send(draft, UNDO | {"edit": "join"}).status_code == 422
    state = send(draft, UNDO | {"edit": "move"}).json()
    assert (state["undo"], state["redo"]["id"]) == ({"id": "join", "type": "merge"}, "move")
    assert send(draft, UNDO | {"edit": "join"}).json()["undo"] is None
    assert [send(draft, REDO | {"edit": key}).status_code for key in ("move", "join", "move")] == [422, 200, 200]


def test_a_queued_edit_applies_only_after_the_edits_and_to_the_segments_that_it_names(cast, send):
    draft = begin(cast)
    send(draft, {"type": "split", "offset": STARTS[2] + 2}, id="cut")
    assert send(draft, FALL_FIRST, follows=["another"]).status_code == 409
    assert send(draft, FALL_FIRST, follows=["cut"], segments=[[STARTS[2], STARTS[3] - 1]]).status_code == 422
    assert send(draft, FALL_FIRST, follows=["cut"], segments=[[STARTS[2], STARTS[2] + 1]]).status_code == 200


def test_a_cycle_in_a_group_has_its_path_and_a_repair_for_the_whole_group(cast, send):
    draft = begin(cast)
    edges = [{"type": "connect", "earlier": start, "later": STARTS[1]} for start in STARTS[3:]]
    details = send(draft, {"type": "group", "operations": edges}).json()["error"]["details"]
    assert details["path"] == STARTS[1:4]
    assert send(draft, details["repair"]).json()["edges"] == [[0, 3], [1, 2], [3, 4], [4, 1]]
