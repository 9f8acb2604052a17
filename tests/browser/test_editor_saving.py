"""No edit is lost, applied twice, or laid over work that its author has not seen."""

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from annotator.models import Kind
from annotator.projects import members
from annotator.workflow import lifecycle
from benchmarks.site.server import wait_for
from tests.browser.editor_page import EditorPage, chromium_only
from tests.cast import PASSWORD
from tests.drafts import SENTENCES, STARTS, begin

EDITS = "**/edits/*"
FALL_FIRST = {(3, 1), (1, 2), (2, 4), (4, 5)}


@pytest.fixture
def draft(cast):
    return begin(cast)


@pytest.fixture
def editor(cast, draft, visit):
    page = visit(cast.ann, reverse("editor", args=[draft.pk]), intercepting=True, reduced_motion="reduce")
    page.on("dialog", lambda leaving: leaving.accept())
    return EditorPage(page)


@pytest.fixture
def answer_late(editor):
    """Holds up the next request that matches; what it returns lets the request through."""

    def hold(pattern):
        routes = []
        editor.page.route(pattern, lambda route: routes.append(route), times=1)

        def caught():
            editor.page.wait_for_timeout(1)  # Handlers run only during a call to Playwright.
            return routes

        def release():
            wait_for(caught, seconds=15)
            routes[0].continue_()

        return release

    return hold


def logged(draft):
    return [edit.operation["type"] for edit in draft.edits.exclude(key="").order_by("version")]


def test_edits_made_offline_survive_a_reload_and_apply_once(editor, draft):
    editor.page.route(EDITS, lambda route: route.abort())
    editor.press("3 b 1 Enter 5 j", then=None)
    editor.shows("offline")
    editor.page.reload()
    expect(editor.notices.locator("li span")).to_have_text(["Move 3 just before 1", "Join 5 to the segment before"])
    editor.page.click("#submit")
    expect(editor.notices).to_contain_text("not saved yet")
    assert logged(draft) == []

    editor.page.unroute(EDITS)
    assert editor.edges() == {(3, 1), (1, 2), (2, 4)}
    editor.page.reload()
    editor.shows("saved")
    assert logged(draft) == ["move", "merge"]
    assert editor.page.evaluate("localStorage.length") == 0


@chromium_only
def test_an_edit_whose_answer_was_lost_is_not_applied_again(editor, draft):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    editor.press("3 b 1 Enter 5 j")
    editor.page.route(EDITS, lose_the_answer)
    editor.press("Control+z", then="offline")
    assert logged(draft)[-1] == "undo"
    editor.page.unroute_all(behavior="wait")
    assert (editor.edges(), logged(draft)) == (FALL_FIRST, ["move", "merge", "undo"])


def test_a_stale_tab_overwrites_nothing_and_keeps_its_edit_for_its_author(editor, draft):
    stale = editor.page.context.new_page()
    with stale.expect_response("**/review/"):  # This answer would tell the tab of a newer version.
        stale.goto(editor.page.url)
    stale = EditorPage(stale)
    editor.press("3 b 1 Enter")
    stale.press("5 j", then=None)
    stale.shows("unapplied")
    expect(stale.edge(3, 1)).to_be_attached()
    assert logged(draft) == ["move"]

    stale.page.reload()
    expect(stale.notices).to_contain_text("changed in another tab")
    expect(stale.notices.locator("li span")).to_have_text(["Join 5 to the segment before"])
    stale.page.get_by_role("button", name="Apply now").click()
    assert (stale.edges(), logged(draft)) == ({(3, 1), (1, 2), (2, 4)}, ["move", "merge"])


def test_edits_queued_behind_a_refused_one_are_named_and_not_applied(editor, draft):
    editor.page.route(EDITS, lambda route: route.abort())
    editor.press("3 e 1 Enter 5 j", then=None)
    editor.page.unroute(EDITS)
    expect(editor.notices).to_contain_text("“Draw an edge from 3 to 1”, which was refused")
    expect(editor.notices.locator("li span")).to_have_text(["Draw an edge from 3 to 1", "Join 5 to the segment before"])
    editor.page.get_by_role("button", name="Discard").click()
    assert (editor.segments(), logged(draft)) == (SENTENCES, [])


def test_an_expired_sign_in_keeps_the_edit_until_the_next(editor, draft):
    Session.objects.all().delete()
    editor.press("3 b 1 Enter", then=None)
    editor.shows("signed-out")
    assert logged(draft) == []
    with editor.page.expect_popup() as opened:
        editor.page.get_by_role("link", name="Sign in again").click()
    opened.value.fill("[name=username]", "ann")
    opened.value.fill("[name=password]", PASSWORD)
    opened.value.keyboard.press("Enter")
    second = EditorPage(opened.value)
    expect(second.edge(3, 1)).to_be_attached()
    assert second.edges() == editor.edges() == FALL_FIRST
    assert logged(draft) == ["move"]


def test_an_adjudicators_edit_is_not_credited_to_the_next_who_signs_in(cast, visit, sign_in):
    gold = begin(cast, user=cast.adjudicator, kind=Kind.GOLD)
    editor = EditorPage(visit(cast.adjudicator, reverse("editor", args=[gold.pk])))

    sign_in(editor.page, cast.manager)
    editor.page.locator(f'[data-join="{STARTS[4]}"]').click()
    editor.shows("signed-out")
    assert logged(gold) == []

    sign_in(editor.page, cast.adjudicator)
    editor.shows("saved")
    assert (logged(gold), {edit.user for edit in gold.edits.all()}) == (["merge"], {cast.adjudicator})


def test_a_page_shows_an_edit_that_was_saved_while_it_loaded(editor):
    def edit_meanwhile(route):
        editor.press("3 b 1 Enter")
        route.continue_()

    late = editor.page.context.new_page()
    late.route("**/editor.js*", edit_meanwhile)
    late.goto(editor.page.url)
    late = EditorPage(late)
    expect(late.edge(3, 1)).to_be_attached()
    assert late.edges() == FALL_FIRST


def test_submit_stops_at_a_waiting_edit_that_is_refused_and_takes_no_edit_once_begun(editor, draft, answer_late):
    answer = answer_late(EDITS)
    editor.press("3 e 1 Enter Control+Enter", then=None)
    answer()
    editor.page.get_by_role("button", name="Move 3 just before 1").click()
    assert editor.edges() == FALL_FIRST

    answer = answer_late("**/submit/")
    editor.press("Control+Enter 5 j", then=None)
    expect(editor.notices).to_contain_text("“Join 5 to the segment before” was not applied")
    with editor.page.expect_navigation():
        answer()
    draft.refresh_from_db()
    assert (draft.status, logged(draft)) == ("submitted", ["move"])


def test_an_edit_aimed_while_the_cuts_change_never_lands_on_another_segment(editor, draft, answer_late):
    answer = answer_late(EDITS)
    editor.press("3 x Enter Escape j", then=None)
    expect(editor.notices).to_contain_text("The cut is not saved yet")
    editor.press("Escape", then=None)
    editor.drag(editor.node(5), editor.node(1), "before", drop=False)
    answer()
    editor.shows("saved")
    editor.page.mouse.up()
    expect(editor.notices).to_contain_text("nothing was moved")
    assert logged(draft) == ["split"]


def test_a_waiting_edit_leaves_no_word_of_the_document_in_the_browser(editor):
    editor.press("5 j i")
    editor.page.route(EDITS, lambda route: route.abort())
    editor.page.locator("#pin-list li", has_text="“She”").get_by_role("button", name="Release").click()
    [kept] = editor.page.evaluate("Object.values(localStorage)")
    assert (f'"offset":{STARTS[4]}' in kept, "She" in kept) == (True, False)


def second_tab(editor):
    page = editor.page.context.new_page()
    page.goto(editor.page.url)
    return EditorPage(page)


def notes_of(draft):
    draft.refresh_from_db()
    return [note.text for note in draft.draft.notes]


def test_a_note_typed_while_another_tab_saves_one_overwrites_nothing(editor, draft):
    editor.press("2 n")
    editor.page.keyboard.type("Mine")
    other = second_tab(editor)
    other.press("2 n T h e i r s Enter")
    expect(other.row(2)).to_contain_text("Theirs")
    editor.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(editor.row(2)).to_contain_text("Theirs")
    editor.press("Enter", then="unapplied")
    expect(editor.notices).to_contain_text("Note on segment 2: Mine")
    assert notes_of(draft) == ["Theirs"]


def test_undo_asks_before_it_takes_back_another_tabs_edit(editor, draft):
    editor.press("3 b 1 Enter")
    other = second_tab(editor)
    other.press("Control+z")
    expect(other.notices).to_contain_text("a move that was not made in this tab")
    assert logged(draft) == ["move"]
    other.press("Enter")
    assert logged(draft) == ["move", "undo"]


def test_words_typed_when_the_sign_in_ends_outlast_leaving_the_page(cast, editor, draft, sign_in):
    address = editor.page.url
    editor.press("2 n")
    editor.page.keyboard.type("Half a thou")
    Session.objects.all().delete()
    editor.page.reload()
    expect(editor.page.locator("[name=password]")).to_be_visible()
    sign_in(editor.page, cast.ann)
    editor.page.goto(address)
    expect(editor.row(2)).to_contain_text("Half a thou")
    assert notes_of(draft) == ["Half a thou"]


@pytest.mark.parametrize(
    ("happening", "words"),
    [
        (lambda cast, draft: draft.document.delete(), "A manager has deleted this document"),
        (lambda cast, draft: members.remove(membership=cast.ann.memberships.get()), "no longer a member"),
        (lambda cast, draft: lifecycle.skip(annotation=draft, user=cast.manager, reason="Late"), "took this work back"),
    ],
    ids=["deleted", "removed", "taken back"],
)
def test_work_that_is_gone_says_why_and_lists_the_edit(cast, editor, draft, happening, words):
    happening(cast, draft)
    editor.press("5 j", then=None)
    expect(editor.notices).to_contain_text(words)
    expect(editor.notices).to_contain_text("Join 5")
    expect(editor.page.locator("#submit")).to_be_hidden()
