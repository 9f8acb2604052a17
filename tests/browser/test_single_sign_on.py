"""Against npm's oidc-provider, on loopback."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotator.accounts import people, tokens
from annotator.environment import Provider
from annotator.models import AccessEntry, Identity, Link, Role, User
from tests.cast import PASSWORD


@pytest.fixture(scope="module")
def issuer(live_server):
    command = ["node", Path(__file__).parents[1] / "oidc-provider.js", live_server.url + reverse("oidc-callback")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield next(line.split()[1] for line in process.stdout if line.startswith("issuer "))
        process.terminate()


@pytest.fixture(autouse=True)
def provider(issuer, settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    settings.TDAG_OIDC = Provider(issuer, "tdag", "secret", "Staff Login")


def enter_as(page, name, button="Enter"):
    page.get_by_label("Staff name").fill(name)
    page.get_by_role("button", name=button).click()


def go_through(page, address, name):
    page.goto(address)
    page.get_by_role("link", name="with Staff Login").click()
    enter_as(page, name)


def press(page, button):
    with page.expect_navigation():
        page.get_by_role("button", name=button).click()


def who_is_at(page):
    return page.request.get(reverse("api:account")).json().get("name")


def connect(user, issuer, subject):
    Identity.objects.update_or_create(user=user, defaults={"issuer": issuer, "subject": subject, "label": subject})


def test_without_passwords_only_an_invitation_lets_someone_join(cast, page, settings, issuer, assert_accessible):
    settings.TDAG_PASSWORDS = False
    document = reverse("document", args=[cast.document.pk])
    # A name that is the same as an account's opens nothing.
    go_through(page, document, "ann")
    expect(page.locator(".error")).to_contain_text("“ann@staff.example”, who has no account here")
    assert who_is_at(page) is None

    go_through(page, people.invite(project=cast.project, role=Role.ANNOTATOR, issuer=cast.manager)[1], "ann")
    expect(page.get_by_label("Name")).to_have_value("ann")
    assert_accessible(page)
    press(page, "Create account")
    expect(page.locator(".errorlist")).to_have_text("That name is taken.")
    page.get_by_label("Name").fill("Ann Two")
    press(page, "Create account")
    joined = User.objects.get(identity__issuer=issuer, identity__subject="ann")
    assert (who_is_at(page), joined.memberships.get().role, Link.objects.count()) == ("Ann Two", "annotator", 0)

    press(page, "Sign out")
    expect(page.locator("[type=password]")).to_have_count(0)
    assert_accessible(page)
    go_through(page, document, "ann")  # The provider asks again, though it still has a session of its own.
    expect(page.locator(".document-text")).to_contain_text("She fell")


def test_an_answer_that_is_wrong_in_one_way_signs_nobody_in(cast, page, issuer):
    for name, reason in [
        ("wrong-issuer", "names another issuer"),
        ("wrong-audience", "is meant for another application"),
        ("wrong-nonce", "belongs to another sign-in"),
        ("wrong-key", "did not pass its checks"),
        ("expired", "has expired"),
    ]:
        connect(cast.ann, issuer, name)
        go_through(page, "/", name)
        expect(page.locator(".error")).to_contain_text(reason)
        assert who_is_at(page) is None
        assert AccessEntry.objects.latest("pk").detail == f"The provider’s answer {reason}"
        page.context.clear_cookies()
    connect(cast.ann, issuer, "no-fault")
    go_through(page, "/", "no-fault")
    expect(page.get_by_role("heading", name="Projects")).to_be_visible()


def test_an_answer_needs_the_state_of_this_browser_and_works_once(cast, new_page, issuer):
    connect(cast.ann, issuer, "a-1")
    page, other = new_page(), new_page()
    page.goto(reverse("oidc-start", query={"next": "https://elsewhere.invalid/"}))
    resume = page.request.post(page.url, form={"login": "a-1"}, max_redirects=0).headers["location"]
    answer = page.request.get(resume, max_redirects=0).headers["location"]
    other.goto(reverse("oidc-start"))
    for where, address in [(other, answer), (page, re.sub("state=", "state=x", answer))]:
        where.goto(address)
        expect(where.locator(".error")).to_contain_text("was not begun in this browser")
        assert who_is_at(where) is None
    assert page.request.get(answer, max_redirects=0).headers["location"] == "/"
    assert who_is_at(page) == "ann"
    assert page.goto(answer).status == 403


def test_a_wrong_setting_a_cancelled_sign_in_and_a_closed_account_each_say_so(cast, page, settings, issuer):
    right = settings.TDAG_OIDC
    for setting, reason in [(f"{issuer}/", "TDAG_OIDC_ISSUER"), (f"{issuer}/nothing", "gave no proper answer")]:
        settings.TDAG_OIDC = replace(right, issuer=setting)
        page.goto(reverse("oidc-start"))
        expect(page.locator(".error")).to_contain_text(reason)
    connect(cast.ann, issuer, "a-1")
    User.objects.filter(pk=cast.ann.pk).update(is_active=False)
    for settings.TDAG_OIDC, button, reason in [
        (replace(right, client_secret="wrong"), "Enter", "TDAG_OIDC_CLIENT_SECRET"),
        (right, "Cancel", "was cancelled"),
        (right, "Enter", "is deactivated"),
    ]:
        page.context.clear_cookies()
        page.goto(reverse("oidc-start"))
        enter_as(page, "a-1", button)
        expect(page.locator(".error")).to_contain_text(reason)


def test_the_first_admin_comes_through_the_provider(db, page, settings):
    settings.TDAG_PASSWORDS = False
    go_through(page, people.first_admin_link(), "root")
    press(page, "Create account")
    assert page.request.get(reverse("api:account")).json() == {"name": "root", "is_admin": True}
    assert people.first_admin_link() is None


def test_connecting_ones_own_account_takes_its_password(cast, visit):
    page = visit(cast.ann, reverse("account"))
    page.get_by_role("link", name="Connect").click()
    enter_as(page, "a-1")
    for password, connected in [("a guess", 0), (PASSWORD, 1)]:
        page.get_by_label("Your password on this site").fill(password)
        press(page, "Connect")
        assert Identity.objects.filter(user=cast.ann, subject="a-1").count() == connected
    expect(page.locator("main")).to_contain_text("You sign in with Staff Login as a-1@staff.example")


def test_a_link_hands_an_account_to_one_person_and_shuts_out_the_last(cast, new_page, issuer):
    connect(cast.ann, issuer, "former")
    connect(cast.bob, issuer, "b-1")
    former, page, token = new_page(), new_page(), tokens.create(user=cast.ann, name="script")[1]
    go_through(former, "/", "former")
    expect(former.get_by_role("heading", name="Projects")).to_be_visible()
    link = people.password_link(user=cast.ann, issuer=cast.manager)[1]
    go_through(page, link, "b-1")
    expect(page.locator(".error")).to_contain_text("is connected to the account bob")
    page.context.clear_cookies()
    go_through(page, link, "a-1")
    press(page, "Connect")
    assert (who_is_at(page), who_is_at(former), tokens.find(token)) == ("ann", None, None)
