"""Starting a real browser, for the browser tests and benchmarks."""

import shutil

from playwright.sync_api import Browser, Playwright

NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]


def on_path() -> str | None:
    return next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright: Playwright) -> Browser:
    """Chromium or Chrome from PATH, or else Playwright's own."""
    return playwright.chromium.launch(executable_path=on_path())
