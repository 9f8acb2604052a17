import pytest
from django.urls import reverse

from annotator.editor import review
from annotator.learning import proposals
from annotator.models import Kind
from annotator.workflow import lifecycle
from inference.errors import InputError
from tests.cast import annotate
from tests.drafts import CHAIN, STARTS, STORY, begin, believe

SPANISH = "La paciente ingresó el lunes. Tenía asma desde niña. Fue dada de alta dos días después."
# Unlike the model, it cuts inside the first sentence, and puts the fall first.
THEIR_CUTS, THEIR_EDGES = [4, *STARTS[1:]], [(3, 0), (0, 1), (1, 2), (2, 4), (4, 5)]


@pytest.fixture
def ask(cast, signed_in):
    return lambda work: signed_in(cast.ann).get(reverse("api:editor-review", args=[work.pk])).json()


@pytest.fixture
def send(cast, signed_in):
    def send(work, **operation):
        work.refresh_from_db()
        edit = {"id": f"edit-{work.version}", "version": work.version, "operation": operation}
        return signed_in(cast.ann).post(reverse("api:editor-edits", args=[work.pk]), edit, "application/json")

    return send


def imported(cast, text=STORY, cuts=THEIR_CUTS, edges=THEIR_EDGES, **fields):
    document = cast.project.documents.create(external_id="theirs", text=text, candidates=cuts[1:])
    annotate(document, cast.manager, cuts, edges, **{"kind": Kind.PROPOSAL, "model_name": "big model"} | fields)
    return lifecycle.start(document=document, user=cast.ann)


def test_proposing_again_keeps_an_imported_proposal_but_for_the_pins(cast, send, monkeypatch):
    believe(monkeypatch)
    work = imported(cast)
    moved = send(work, type="move", segments=[STARTS[1]], placement="background", anchor=0).json()
    proposed = send(work, type="propose").json()
    assert (len(proposed["segments"]), proposed["edges"]) == (6, moved["edges"])
    assert review.source_of(work) == "big model"


def test_the_review_asks_where_the_model_disagrees_with_an_imported_proposal(cast, ask, monkeypatch):
    believe(monkeypatch)
    found = ask(imported(cast))
    assert [STARTS[2]] in [question["segments"] for question in found["questions"]]
    assert "the model disagrees with big model" in found["caveat"]


def test_a_proposal_that_was_imported_later_replaces_nobodys_work(cast, send, monkeypatch):
    believe(monkeypatch)
    work = begin(cast, assisted=True, model_name="default")
    annotate(work.document, cast.manager, THEIR_CUTS, THEIR_EDGES, kind=Kind.PROPOSAL)
    assert send(work, type="propose").json()["edges"] == list(map(list, CHAIN))
    assert review.source_of(work) == "the model"


def test_imported_segments_are_kept_and_the_model_doubts_its_own_order(cast, ask, send, monkeypatch):
    believe(monkeypatch)
    work = imported(cast, edges=(), layers="segments")
    assert [question["segments"] for question in ask(work)["questions"]] in ([[0]], [[4]])
    assert (len(send(work, type="propose").json()["segments"]), review.source_of(work)) == (
        6,
        "big model and the model",
    )


@pytest.mark.parametrize("cuts", [STARTS[1:], THEIR_CUTS])
def test_the_models_own_prediction_keeps_its_segments_and_its_doubts(cast, ask, send, monkeypatch, cuts):
    believe(monkeypatch)
    document = cast.project.documents.create(external_id="predicted", text=STORY, candidates=THEIR_CUTS)
    chain = [(index, index + 1) for index in range(len(cuts))]
    annotate(document, cast.manager, cuts, chain, kind=Kind.PROPOSAL, model_name=proposals.model_for(cast.project).name)
    work = lifecycle.start(document=document, user=cast.ann)
    assert [bool(question["segments"]) for question in ask(work)["questions"]] == [False, True]
    assert len(send(work, type="propose").json()["segments"]) == len(cuts) + 1


def test_an_imported_proposal_serves_without_a_model(cast, ask, send, monkeypatch):
    def damaged(*arguments):
        raise InputError("The model file is damaged.")

    monkeypatch.setattr(proposals, "model_for", damaged)
    work = imported(cast)
    assert len(send(work, type="propose").json()["segments"]) == 6
    assert ask(work)["caveat"].startswith("Nothing was compared")


def test_a_text_in_another_language_gets_a_notice_unless_another_proposer_serves(cast, ask):
    assert "does not look like the English" in ask(begin(cast, SPANISH, (), (), assisted=True))["notice"]
    assert ask(begin(cast, assisted=True))["notice"] == ask(begin(cast, SPANISH, (), ()))["notice"] == ""
    found = ask(imported(cast, SPANISH, [30, 53], [(1, 0), (0, 2)]))
    assert (found["notice"], found["questions"]) == ("", [])


def test_imported_segments_in_another_language_get_the_notice_and_no_question_about_cuts(cast, ask):
    found = ask(imported(cast, SPANISH, [12, 30, 53], (), layers="segments"))
    assert "does not look like the English" in found["notice"]
    assert not any(question["boundaries"] for question in found["questions"])


def test_an_answer_that_would_drop_a_pin_is_refused_until_it_says_release(cast, send, monkeypatch):
    believe(monkeypatch)
    work = begin(cast, assisted=True)
    send(work, type="move", segments=[STARTS[2]], placement="before", anchor=STARTS[1])
    answer = {"type": "move", "segments": [STARTS[1]], "placement": "before", "anchor": 0, "answer": True}
    refusal = send(work, **answer)
    assert (refusal.status_code, refusal.json()["error"]["details"]) == (422, {"releases": ["2 after 3"]})
    assert send(work, **answer, release=True).json()["pins"]["pairs"] == [[0, STARTS[1], "backward"]]


@pytest.mark.parametrize(("assisted", "edge"), [(True, [1, 2]), (False, [2, 1])])
def test_the_model_draws_an_answers_consequences_only_in_assisted_work(cast, send, monkeypatch, assisted, edge):
    believe(monkeypatch)
    work = begin(cast, cuts=STARTS[:4], edges=[(3, 2), (2, 1), (1, 0)], assisted=assisted)
    assert edge in send(work, type="merge", offset=STARTS[2], answer=True).json()["edges"]
