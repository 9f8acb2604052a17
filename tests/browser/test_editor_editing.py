import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotator.models import Annotation, Kind
from annotator.workflow import adjudication
from tests.cast import annotate
from tests.drafts import CHAIN, SENTENCES, STARTS, begin, believe

AS_READ = {(1, 2), (2, 3), (3, 4), (4, 5)}


def test_every_edit_by_mouse(cast, edit):
    editor = edit(begin(cast))
    page = editor.page
    page.click(f'[data-join="{STARTS[4]}"]')
    assert editor.segments() == [*SENTENCES[:3], "A scan was made. She went home."]
    page.locator(".token", has_text="went").dblclick()
    assert editor.segments()[3:] == ["A scan was made. She", "went home."]
    page.click("#undo")
    editor.shows("saved")
    page.click(f'[data-cut="{STARTS[4]}"]')
    assert (editor.segments(), editor.edges()) == (SENTENCES, AS_READ)

    editor.drag(editor.node(3), editor.node(1), "before", drop=False)
    expect(page.locator("#drag-tip")).to_have_text(
        "Move 3 just before 1Then 3 precedes 1: 2 orderings gained, 2 orderings lost."
    )
    page.mouse.up()
    assert editor.edges() == {(3, 1), (1, 2), (2, 4), (4, 5)}
    editor.drag(editor.row(2), editor.row(1), "background")
    assert editor.edges() == {(3, 1), (2, 1), (1, 4), (4, 5)}
    editor.drag(editor.node(2), editor.node(3))
    assert editor.edges() == {(2, 3), (3, 1), (1, 4), (4, 5)}
    editor.drag(editor.node(4), editor.node(1), "same_time")
    assert editor.edges() == {(2, 3), (3, 1), (3, 4), (1, 5), (4, 5)}
    editor.drag(editor.node(5), editor.edge(2, 3).locator(".line"))
    assert editor.edges() == {(2, 5), (5, 3), (3, 1), (3, 4)}
    editor.row(2).click()
    editor.row(5).click(modifiers=["Control"])
    editor.drag(editor.node(2), editor.node(4), "after")
    assert editor.edges() == {(3, 1), (3, 4), (4, 2), (2, 5)}

    editor.point_at(editor.edge(4, 2).locator(".line"))
    editor.edge(4, 2).locator(".delete").hover()
    expect(editor.summary).to_have_text("This would lose 4 orderings: 3, 4 before 2, 5.")
    editor.edge(4, 2).locator(".delete").click()
    assert editor.edges() == {(3, 1), (3, 4), (2, 5)}
    editor.point_at(editor.edge(2, 5).locator(".line"))
    page.mouse.down()
    page.mouse.up()
    page.get_by_role("button", name="Unorder").click()
    assert editor.edges() == {(3, 1), (3, 4)}


def test_every_edit_by_keyboard_alone(cast, edit):
    editor = edit(begin(cast))
    for keys, edges in [
        ("3 b 1 Enter", {(3, 1), (1, 2), (2, 4), (4, 5)}),
        ("2 g ArrowUp Enter", {(3, 1), (2, 1), (1, 4), (4, 5)}),
        ("4 g", {(3, 1), (2, 1), (4, 1), (1, 5)}),
        ("a 1 Enter", {(3, 1), (2, 1), (1, 4), (4, 5)}),
        ("2 w 3 Enter 1 Enter", {(3, 2), (2, 1), (1, 4), (4, 5)}),
        ("Shift+ArrowDown o", {(2, 3), (3, 1), (1, 4), (4, 5)}),
        ("u", {(2, 1), (3, 1), (1, 4), (4, 5)}),
        ("e", {(2, 3), (3, 1), (1, 4), (4, 5)}),
        ("Delete", {(3, 1), (1, 4), (4, 5)}),
        ("Control+a c", AS_READ),
        ("2 Shift+ArrowDown Shift+ArrowDown s", {(1, 2), (1, 3), (1, 4), (2, 5), (3, 5), (4, 5)}),
        ("Control+z", AS_READ),
        ("Home Alt+ArrowDown Alt+ArrowDown Space s", {(1, 2), (3, 2), (2, 4), (4, 5)}),
    ]:
        editor.press(keys)
        assert editor.edges() == edges, keys
    editor.press("End Shift+ArrowUp Shift+ArrowUp j")
    assert editor.segments() == [*SENTENCES[:2], " ".join(SENTENCES[2:])]
    editor.press("x ArrowDown ArrowRight Enter n")
    editor.page.keyboard.type("Which <b>day</b>?")
    editor.press("Enter")
    expect(editor.row(4)).to_contain_text("went home.Which <b>day</b>?")
    editor.page.reload()
    editor.press("Control+z Control+z")
    assert len(editor.segments()) == 3
    editor.press("Control+Shift+z")
    assert editor.segments()[3] == "went home."


def test_a_selection_shows_order_in_text_graph_and_timeline(cast, edit):
    editor = edit(begin(cast, edges=[(2, 0), (1, 0), (0, 3), (3, 4)]))
    editor.node(1).click()
    for marked in (editor.rows, editor.nodes):
        expect(marked).to_have_class(
            [re.compile(mark) for mark in ("selected", "earlier", "earlier", "later", "later")]
        )
    editor.row(2).click()
    expect(editor.node(3)).to_contain_class("unordered")
    editor.row(5).click(modifiers=["Control"])
    expect(editor.summary).to_have_text("2 starts before 5: 2 → 1 → 4 → 5.")
    expect(editor.page.locator(".edge.on-path")).to_have_count(3)
    editor.node(3).hover()
    expect(editor.row(3)).to_contain_class("hovered")
    expect(editor.row(3).locator("mark").first).to_be_visible()
    editor.press("t")
    expect(editor.page.locator("#timeline .number")).to_have_text(["2", "3", "1", "4", "5"])


def test_a_cycle_shows_its_path_and_is_repaired_in_one_click(cast, edit):
    editor = edit(begin(cast), reduced_motion="no-preference")
    editor.drag(editor.node(3), editor.node(1))
    expect(editor.notices).to_contain_text("1 → 2 → 3")
    expect(editor.page.locator(".node.cycle .number")).to_have_text(["1", "2", "3"])
    assert editor.edges() == AS_READ
    editor.page.get_by_role("button", name="Move 3 just before 1").click()
    assert editor.edges() == {(3, 1), (1, 2), (2, 4), (4, 5)}


def test_doubts_are_answered_by_key_and_proposals_work_around_the_pins(cast, edit, monkeypatch, assert_accessible):
    believe(monkeypatch)
    editor = edit(begin(cast, assisted=True))
    page = editor.page
    expect(page.locator(".boundary.doubtful")).to_have_count(1)
    editor.press("r")
    for left, prompt, key in [(2, "Does the time change here?", "n"), (1, "belong?", "2")]:
        expect(page.locator("#review-card[aria-busy=false]")).to_contain_text(
            re.compile(f"{re.escape(prompt)}.*{left} left", re.S)
        )
        editor.press(key)
    expect(page.locator("#review-count")).to_have_text("0")
    assert editor.edges() == {(2, 1), (1, 3), (3, 4)}
    expect(editor.edge(2, 1)).to_contain_class("pinned")
    editor.press("p")
    expect(editor.notices).to_contain_text("would change nothing")

    editor.press("i")
    page.locator("#pin-list li", has_text="1 after 2").get_by_role("button", name="Release").click()
    editor.shows("saved")
    page.dblclick("#propose")
    assert (len(editor.segments()), editor.edges()) == (4, {(1, 2), (2, 3), (3, 4)})
    expect(page.locator(".edge.changed")).to_have_count(2)
    expect(page.locator("#review-count")).to_have_text("1")
    assert_accessible(page)


def test_an_adjudication_opens_on_the_differences(cast, edit, assert_accessible):
    first = begin(cast, status=Annotation.Status.SUBMITTED)
    annotate(first.document, cast.bob, STARTS[:4], CHAIN[:3])
    gold = adjudication.start(document=first.document, user=cast.adjudicator)
    editor = edit(gold, cast.adjudicator, color_scheme="dark")
    expect(editor.page.locator("#review-card[aria-busy=false]")).to_contain_text("1 left")
    editor.press("3 h")
    assert_accessible(editor.page)
    editor.press("Control+Enter")
    expect(editor.page.locator("#submit-dialog")).to_contain_text("1 difference")
    editor.press("Escape 1")
    assert editor.segments() == SENTENCES


def test_submitting_gold_offers_the_next_adjudication_and_does_not_claim_it(cast, edit):
    first, second = (begin(cast, status=Annotation.Status.SUBMITTED).document for _ in range(2))
    annotate(first, cast.bob, STARTS, CHAIN)
    annotate(second, cast.bob, STARTS[:4], CHAIN[:3])
    page = edit(adjudication.start(document=first, user=cast.adjudicator), cast.adjudicator).page
    page.click("#submit")
    offer = page.get_by_role("button", name="Adjudicate next")
    expect(offer).to_be_visible()
    assert not second.annotations.filter(kind=Kind.GOLD).exists()
    offer.press("Enter")
    expect(page.locator("#review-card[aria-busy=false]")).to_contain_text("1 left")
    assert second.annotations.get(kind=Kind.GOLD).annotator == cast.adjudicator


@pytest.mark.parametrize(
    ("before", "word", "rest"),
    [
        ("👩‍👩‍👧 🇳🇴 e\u0301te\u0301", "𝒜fter", " all"),
        ("سقطت المريضة", "بعد", " أن أغمي عليها"),
        ("𠮷田さんは倒れた。", "翌", "日退院した。"),
        ("เขาล้มแล", "น้", "อง"),
    ],
    ids=["emoji", "arabic", "japanese", "thai"],
)
def test_any_script_is_cut_where_it_is_clicked(cast, edit, before, word, rest):
    draft = begin(cast, text=before + " " * rest.startswith(" ") + word + rest, cuts=(), edges=())
    editor = edit(draft)
    editor.page.locator(".token", has_text=word).dblclick()
    assert editor.segments() == [before, word + rest]
    draft.refresh_from_db()
    assert draft.draft.annotation.segment_text(1) == word + rest


def test_each_stage_of_the_two_step_protocol_offers_only_its_own_edits(cast, edit):
    cutting = edit(begin(cast, edges=(), layers="segments", cuts=()))
    cutting.press("1 x Enter ArrowDown ArrowDown Enter 2")
    assert cutting.segments() == [SENTENCES[0], " ".join(SENTENCES[1:3]), " ".join(SENTENCES[3:])]
    expect(cutting.page.locator("#graph")).to_be_hidden()
    expect(cutting.page.locator("#actions button")).to_have_text(["CutX", "JoinJ", "NoteN", "More"])

    ordering = edit(begin(cast, edges=(), layers="order"))
    ordering.page.locator(".token", has_text="went").dblclick()
    ordering.press("j Control+a c")
    assert (ordering.segments(), ordering.edges()) == (SENTENCES, AS_READ)


def test_submitting_warns_of_loose_segments_then_goes_on_and_can_be_taken_back(cast, edit):
    draft = begin(cast, edges=CHAIN[:3])
    editor = edit(draft)
    page, address = editor.page, editor.page.url
    page.get_by_role("button", name="Got it").click()
    page.click("#submit")
    expect(page.locator("#submit-dialog")).to_contain_text("Segment 5 has no edge")
    page.click("#submit-anyway")
    expect(page.locator("#toolbar h1")).to_have_text("case-1")
    expect(page.locator("#hint")).to_be_hidden()

    page.click("#skip")
    page.get_by_label("Why?").fill("Not a record")
    page.keyboard.press("Enter")
    page.wait_for_url(reverse("project", args=[cast.project.pk]))
    assert cast.document.annotations.get().skip_reason == "Not a record"

    page.goto(address)
    editor.shows("read-only")
    with page.expect_navigation():
        page.click("#reopen")
    editor.shows("saved")


def test_a_reviewer_can_look_but_not_touch(cast, edit):
    draft = begin(cast)
    editor = edit(draft, cast.adjudicator)
    editor.page.locator(".token", has_text="went").dblclick()
    editor.press("j g p n Control+z Control+Enter", then="read-only")
    expect(editor.summary).to_have_text("Segment 5 follows 4.")
    expect(editor.page.locator("#actions button, #submit:visible, .join:visible")).to_have_count(0)
    draft.refresh_from_db()
    assert (draft.version, draft.status) == (0, "draft")
