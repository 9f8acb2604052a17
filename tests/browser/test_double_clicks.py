"""The second click of a double-click can land on the next page, where a notice has moved another row under it."""

from django.urls import reverse
from playwright.sync_api import expect

from annotator.accounts import tokens
from tests.cast import annotate


def press_twice(page, button):
    """Aim the second click at the button that is left, which is the worst that a shifted table can do."""
    with page.expect_navigation():
        button.last.click()
    button.first.dispatch_event("click", {"detail": 2})


def test_a_double_click_takes_back_one_persons_work(cast, visit):
    for user in (cast.ann, cast.bob):
        annotate(cast.document, user, status="draft")
    page = visit(cast.manager, reverse("document", args=[cast.document.pk]), double_clicking=True)
    take_back = page.get_by_role("button", name="Take back")

    press_twice(page, take_back)

    page.wait_for_load_state("networkidle")
    expect(take_back).to_have_count(1)
    assert cast.ann.annotations.get().status == "draft"


def test_a_quick_double_click_revokes_one_token_and_a_later_click_the_next(cast, visit):
    for name in ("one", "two"):
        tokens.create(user=cast.ann, name=name)
    page = visit(cast.ann, reverse("account"), double_clicking=True)
    revoke = page.get_by_role("button", name="Revoke")

    revoke.last.dblclick()

    expect(page.get_by_role("status")).to_have_text("The token is revoked.")
    expect(revoke).to_have_count(1)
    revoke.press("Enter")
    expect(revoke).to_have_count(0)
