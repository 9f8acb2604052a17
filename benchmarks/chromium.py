"""Starting a real browser, for the browser tests and benchmarks."""

import shutil

from playwright.sync_api import Browser, Playwright

NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]
# The shell opens pages without a browser's window around them. That is quicker, so benchmarks do not use it.
FOR_TESTS = ["chromium-headless-shell", *NAMES]


def on_path(names: list[str]) -> str | None:
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright: Playwright, names: list[str] = NAMES) -> Browser:
    """Chromium or Chrome from PATH, or else Playwright's own."""
    return playwright.chromium.launch(executable_path=on_path(names))
