import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotator.learning import outside_proposals
from annotator.workflow import lifecycle
from inference.graph.annotation import Annotation as Graph
from tests.browser.editor_page import EditorPage
from tests.drafts import CHAIN, STARTS, STORY, begin, believe

REVIEW = re.compile("/review/?$")


@pytest.fixture
def edit(cast, visit, monkeypatch):
    believe(monkeypatch)
    return lambda work, **options: EditorPage(
        visit(cast.ann, reverse("editor", args=[work.pk]), reduced_motion="reduce", **options)
    )


def asks(editor, words):
    expect(editor.page.locator("#review-card[aria-busy=false]")).to_contain_text(words)


def test_places_are_offered_in_words_and_in_the_graph_and_any_move_answers(cast, edit, assert_accessible):
    editor = edit(begin(cast, assisted=True))
    page = editor.page
    editor.press("r")
    asks(editor, "Does the time change here?")
    page.locator("#review-choices button", has_text="Yes, cut").dblclick()
    asks(editor, "Where does 1 belong?")
    choices, places = page.locator("#review-choices button"), page.locator("#offered-places text")
    expect(choices.nth(1)).to_contain_text("After 2 “She had asthma.”, before 3 “A week earlier she fell.”")
    expect(places).to_have_text([f"Place {number}" for number in range(1, choices.count())])
    tops = page.locator("#offered-places rect").evaluate_all("all => all.map(one => one.getBoundingClientRect().top)")
    assert min(tops) >= page.locator("#graph-extent").bounding_box()["y"]
    choices.nth(1).hover()
    expect(places).to_have_text(["Place 2"])
    assert_accessible(page)

    editor.press("e a 4 Enter")
    asks(editor, "No more questions")
    asks(editor, "also makes mistakes that it is sure of")
    assert editor.edges() == {(2, 3), (3, 4), (4, 1), (1, 5)}
    expect(places).to_have_count(0)


def test_an_answer_drops_a_pin_only_after_saying_which(cast, edit):
    editor = edit(begin(cast, assisted=True))
    editor.press("5 k 1 e 3 Enter 2 e 3 Enter r")
    asks(editor, "Where does 2 belong?")
    before = editor.edges()
    editor.press("e a 4 Enter")
    expect(editor.notices).to_contain_text("That goes against what is pinned: 2 before 3.")
    assert editor.edges() == before
    editor.page.get_by_role("button", name="Move 2 just after 4 anyway").click()
    assert (4, 2) in editor.edges()


def test_only_one_request_for_questions_is_in_flight(cast, edit):
    editor = edit(begin(cast, assisted=True), intercepting=True)
    expect(editor.page.locator("#review-count")).to_have_text("2")
    held = []
    editor.page.route(REVIEW, lambda route: held.append(route))
    with editor.page.expect_request(REVIEW):
        editor.press("r 5 k")
    editor.press("4 k 3 k")
    assert len(held) == 1
    editor.page.unroute(REVIEW)
    asks(editor, "1 left")


def test_proposing_again_leaves_checked_text_alone(cast, edit):
    editor = edit(begin(cast, edges=[(2, 0), (0, 1), (1, 4), (4, 3)], assisted=True))
    editor.press("3 v")
    expect(editor.page.locator("#propose")).to_have_text("Propose again after 3")
    expect(editor.page.locator(".segment.checked")).to_have_count(3)
    editor.press("p")
    assert editor.edges() == {(3, 1), (1, 2), (2, 4), (4, 5)}
    editor.press("v p")
    assert editor.edges() == {(1, 2), (2, 3), (3, 4), (4, 5)}


def test_the_editor_names_an_outside_proposer_and_warns_of_another_language(cast, edit):
    document = cast.project.documents.create(external_id="theirs", text=STORY)
    outside_proposals.store(document=document, source="<big> model", annotation=Graph.from_cuts(STORY, STARTS, CHAIN))
    editor = edit(lifecycle.start(document=document, user=cast.ann))
    expect(editor.page.locator("#source")).to_have_text("Proposed by <big> model")
    editor.press("p")
    expect(editor.notices).to_contain_text("<big> model would change nothing")

    spanish = begin(cast, "La paciente ingresó el lunes y fue dada de alta dos días después.", (), (), assisted=True)
    expect(edit(spanish).notices).to_contain_text("does not look like the English")
