"""One gesture does one thing, to what was on screen."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotator.models import Annotation
from tests.browser.editor_page import chromium_only
from tests.drafts import SENTENCES, STARTS, begin, believe


def statuses(cast):
    return list(Annotation.objects.filter(annotator=cast.ann).order_by("pk").values_list("status", flat=True))


@pytest.mark.parametrize("gesture", [pytest.param("double-click", marks=chromium_only), "held key"])
def test_submit_acts_once_and_says_what_it_submitted(cast, edit, gesture):
    draft = begin(cast)
    page = edit(draft).page
    box = page.locator("#submit").bounding_box()
    page.mouse.move(box["x"] + 9, box["y"] + 9)
    with page.expect_navigation():
        if gesture == "held key":
            page.keyboard.down("Control")
            page.keyboard.down("Enter")
        else:
            page.mouse.down()
            page.mouse.up()
    expect(page.locator(".arrival")).to_have_text("Submitted story-1. Go back to it")
    expect(page.locator("#submit")).to_be_enabled()
    page.evaluate("document.getElementById('submit').addEventListener('click', () => (window.submitted = true))")
    if gesture == "held key":
        page.keyboard.down("Enter")
        page.keyboard.up("Control")
    else:
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
    assert (page.evaluate("window.submitted"), statuses(cast)) == (None, ["submitted", "draft"])

    page.get_by_role("link", name="Go back to it").click()
    page.wait_for_url(reverse("editor", args=[draft.pk]))
    expect(page.locator("#reopen")).to_be_visible()


def slow_double_click(editor, control):
    """The first click's edit is saved and drawn before the second click comes."""
    editor.point_at(control)
    for count in (1, 2):
        editor.page.mouse.down(click_count=count)
        editor.page.mouse.up(click_count=count)
        editor.shows("saved")
        expect(editor.page.locator("#review-card[aria-busy=true]:visible")).to_have_count(0)


@chromium_only
def test_a_double_click_joins_once_and_answers_one_question(cast, edit, monkeypatch):
    editor = edit(begin(cast))
    editor.press("4")
    slow_double_click(editor, editor.page.locator("#actions button", has_text="Join"))
    assert len(editor.segments()) == 4

    believe(monkeypatch)
    draft = begin(cast, assisted=True)
    editor = edit(draft)
    editor.press("r")
    slow_double_click(editor, editor.page.locator("#review-card[aria-busy=false] #review-choices button").first)
    draft.refresh_from_db()
    assert draft.version == 1


def test_enter_in_a_later_move_does_not_run_an_old_repair(cast, edit):
    editor = edit(begin(cast))
    editor.press("3 e 1 Enter")
    expect(editor.notices).to_contain_text("Move 3 just before 1")
    editor.press("5 b Enter 4 Enter Enter")
    assert editor.edges() == {(1, 2), (2, 3), (3, 5), (5, 4)}


def test_a_dragged_groups_cycle_shows_its_path(cast, edit):
    editor = edit(begin(cast))
    editor.press("4 Shift+ArrowDown")
    editor.drag(editor.node(4), editor.node(2))
    expect(editor.page.locator(".node.cycle .number")).to_have_text(["2", "3", "4"])
    expect(editor.page.locator(".edge.cycle")).to_have_count(2)


def test_a_drag_that_began_before_its_cut_was_saved_moves_nothing(cast, edit):
    draft = begin(cast, cuts=STARTS[:4], edges=[(0, 1), (1, 2), (2, 3)])
    editor = edit(draft, intercepting=True)
    editor.page.route("**/edits/*", lambda route: route.abort())
    editor.page.click(f'[data-cut="{STARTS[4]}"]')
    editor.shows("offline")
    editor.drag(editor.page.locator(".token", has_text="went"), editor.row(1), "before", drop=False)
    editor.page.mouse.up()
    expect(editor.notices).to_contain_text("was not applied")
    editor.page.unroute("**/edits/*")
    assert (editor.segments(), editor.edges()) == (SENTENCES, {(1, 2), (2, 3), (3, 4), (4, 5)})
