"""The page's clock is moved on, and the session's deadline back, by the same time."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db.models import F
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from annotator.models import Job
from benchmarks.site.server import wait_for
from tests.browser.editor_page import EditorPage
from tests.cast import PASSWORD
from tests.drafts import begin


@pytest.fixture
def open_as(new_page, sign_in):
    def open_page(user, address):
        page = new_page(reduced_motion="reduce")
        page.clock.install()
        sign_in(page, user)
        page.goto(address)
        return page

    return open_page


def let_pass(page, minutes):
    Session.objects.update(expire_date=F("expire_date") - timedelta(minutes=minutes))
    page.clock.fast_forward(int(minutes * 60_000))


def minutes_left():
    return (Session.objects.get().expire_date - timezone.now()) / timedelta(minutes=1)


def sign_in_again(page, name):
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Sign in to go on").click()
    opened.value.fill("[name=username]", name)
    opened.value.fill("[name=password]", PASSWORD)
    opened.value.keyboard.press("Enter")
    expect(opened.value.get_by_role("heading")).to_have_text("You are signed in")
    opened.value.close()


def test_the_editor_is_hidden_until_its_own_user_is_back_and_keeps_a_half_typed_note(cast, open_as, sign_in):
    draft = begin(cast)
    editor = EditorPage(page := open_as(cast.ann, reverse("editor", args=[draft.pk])))
    editor.press("2 n")
    page.keyboard.type("Half a thou")
    let_pass(page, 31)
    cover = page.get_by_role("dialog", name="You are signed out")
    expect(cover).to_be_visible()
    editor.press("Escape Escape x", then=None)
    expect(editor.row(1)).to_be_hidden()
    assert "story" not in page.title()

    sign_in(page, cast.bob)
    with page.expect_response(lambda response: "/session/" in response.url and response.json()["user"] == cast.bob.pk):
        page.clock.fast_forward(6000)
    expect(cover).to_be_visible()

    sign_in_again(page, "ann")
    expect(cover).to_be_hidden()
    page.keyboard.type("ght\n")
    expect(editor.row(2)).to_contain_text("Half a thought")
    editor.shows("saved")
    draft.refresh_from_db()
    assert [note.text for note in draft.draft.notes] == ["Half a thought"]


def test_typing_is_activity_a_warning_comes_first_and_the_form_can_still_be_sent(cast, open_as, assert_accessible):
    page = open_as(cast.manager, reverse("edit-guidelines", args=[cast.project.pk]))
    let_pass(page, 20)
    page.locator("textarea").fill("Cut at every verb.")
    wait_for(lambda: minutes_left() > 28)
    page.clock.run_for(1000)

    let_pass(page, 29.1)
    expect(page.get_by_role("alert")).to_contain_text("about to be signed out")
    page.mouse.move(50, 50)
    wait_for(lambda: minutes_left() > 28)
    expect(page.get_by_role("alert")).to_have_count(0)

    let_pass(page, 31)
    expect(page.locator("textarea")).to_be_hidden()
    assert_accessible(page)
    sign_in_again(page, "manager")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".prose")).to_contain_text("Cut at every verb.")


def test_a_page_that_polls_does_not_keep_its_session_open(cast, open_as):
    job = Job.objects.create(project=cast.project, title="Import", function="x")
    page = open_as(cast.manager, reverse("job", args=[job.pk]))
    let_pass(page, 20)
    for _ in range(2):
        page.wait_for_event("response", lambda response: response.url == page.url)
    assert minutes_left() < 10


def test_an_editor_that_keeps_retrying_does_not_keep_its_session_open(cast, open_as):
    draft = begin(cast)
    editor = EditorPage(page := open_as(cast.ann, reverse("editor", args=[draft.pk])))
    draft.document.delete()
    editor.press("5 j", then=None)
    editor.shows("deleted")
    with page.expect_response("**/session/"):  # Those keys were activity.
        let_pass(page, 2)
    let_pass(page, 20)
    for _ in range(2):
        page.wait_for_event("response", lambda response: "/edits/" in response.url)
    assert minutes_left() < 11
