import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.urls import reverse
from playwright.sync_api import expect, sync_playwright

from benchmarks import chromium
from tests.browser.editor_page import EditorPage

expect.set_options(timeout=15_000)
# Without a screen, Firefox would take itself for a device that has no mouse.
FIREFOX = {"ui.prefersReducedMotion": 1, "ui.primaryPointerCapabilities": 6, "ui.allPointerCapabilities": 6}
# Every click that Playwright sends to Firefox counts as a first one, so the page counts them as a desktop would.
COUNT_CLICKS = """
let last = null;
addEventListener("click", (click) => {
  if (!click.detail) return;
  const again = last?.x === click.x && last.y === click.y && click.timeStamp - last.timeStamp < 600;
  last = Object.defineProperty(click, "detail", {value: again ? last.detail + 1 : 1});
}, true);
"""
# A test can click the same spot on two pages within half a second, which the site takes for a double-click.
FORGET_LAST_CLICK = 'if (location.protocol.startsWith("http")) sessionStorage.removeItem("tdag.last-click");'


# Playwright's event loop must be gone before other packages' tests run their own.
@pytest.fixture(scope="module")
def browser(pytestconfig):
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Django mistakes that loop for an async view's.
        if pytestconfig.getoption("firefox"):
            # This channel drives an ordinary Firefox, through WebDriver BiDi.
            program = shutil.which("firefox-esr") or shutil.which("firefox")
            browser = playwright.firefox.launch(
                channel="moz-firefox", executable_path=program, firefox_user_prefs=FIREFOX
            )
        else:
            browser = chromium.launch(playwright, chromium.FOR_TESTS)
        yield browser
        browser.close()


@pytest.fixture
def new_page(browser, live_server):
    """Opens pages that share no cookies. A script error or a breach of the content policy fails the test.

    A test that adds routes to a page opens it with `intercepting=True`, and one whose double-click may span two
    pages with `double_clicking=True`.
    """
    contexts, faults = [], []

    def note(message):
        # Tests provoke refusals on purpose, and the browser logs each one.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def open_page(*, intercepting=False, double_clicking=False, **options):
        is_firefox = browser.browser_type.name == "firefox"
        if is_firefox:  # It cannot emulate these.
            options = {name: value for name, value in options.items() if name not in ("reduced_motion", "color_scheme")}
        context = browser.new_context(base_url=live_server.url, viewport={"width": 1280, "height": 720}, **options)
        if is_firefox:
            context.add_init_script(COUNT_CLICKS)
        if not double_clicking:
            context.add_init_script(FORGET_LAST_CLICK)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("console", note)
        if intercepting:
            # Chromium starts to intercept a moment after the first route is added, and a request can slip through.
            context.route("**/no-such-address", lambda route: route.abort())
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def sign_in(live_server, signed_in):
    def give_session(page, user):
        session = signed_in(user).cookies[settings.SESSION_COOKIE_NAME]
        page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])

    return give_session


@pytest.fixture
def visit(new_page, sign_in):
    def open_as(user, path, **options):
        page = new_page(**options)
        sign_in(page, user)
        page.goto(path)
        return page

    return open_as


@pytest.fixture
def edit(cast, visit):
    def open_editor(draft, user=None, *, reduced_motion="reduce", **options):
        path = reverse("editor", args=[draft.pk])
        return EditorPage(visit(user or cast.ann, path, reduced_motion=reduced_motion, **options))

    return open_editor


@pytest.fixture
def assert_accessible():
    def check(page):
        violations = Axe().run(page).response["violations"]
        serious = [
            (violation["id"], [node["html"] for node in violation["nodes"]])
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        ]
        assert serious == [], page.url

    return check
