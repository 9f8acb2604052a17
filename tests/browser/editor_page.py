"""Driving the editor as a person would. Segments are numbered from 1, as on the page."""

import pytest
from playwright.sync_api import expect

chromium_only = pytest.mark.skipif("config.getoption('firefox')", reason="Playwright cannot make Firefox do this")

# Playwright's own waiting looks at ever longer intervals; most edits land in a few milliseconds.
_AWAIT_MARK = """async (wanted) => {
  const [{ dataset }, deadline] = [document.getElementById("save-status"), performance.now() + 15000];
  while (dataset.state !== wanted && performance.now() < deadline) await new Promise((go) => setTimeout(go, 5));
  return dataset.state;
}"""


class EditorPage:
    def __init__(self, page):
        self.page = page
        self.rows = page.locator(".segment")
        self.nodes = page.locator(".node")
        self.summary = page.locator("#selection-summary")
        self.notices = page.locator("#notices")
        expect(self.rows.first).to_be_visible()

    def row(self, number):
        return self.rows.nth(number - 1)

    def node(self, number):
        """The node that begins with this segment."""
        return self.page.locator(f'.node[data-start="{self.row(number).get_attribute("data-start")}"]')

    def edge(self, earlier, later):
        ends = [self.row(number).get_attribute("data-start") for number in (earlier, later)]
        return self.page.locator('.edge[data-earlier="{}"][data-later="{}"]'.format(*ends))

    def shows(self, state):
        assert self.page.evaluate(_AWAIT_MARK, state) == state

    def next_frame(self):
        self.page.evaluate("new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))")

    def press(self, keys, *, then="saved"):
        """Press each of the space-separated keys, letting every edit land before the next."""
        for key in keys.split():
            self.page.keyboard.press(key)
            if then:
                self.shows(then)

    def point_at(self, locator):
        """Move the mouse to an element's middle once it has stopped gliding. A straight edge has no width."""
        self.page.evaluate("Promise.allSettled(document.getAnimations().map((motion) => motion.finished))")
        box = locator.evaluate("(element) => element.getBoundingClientRect().toJSON()")
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=2)

    def drag(self, source, target, pad=None, *, drop=True):
        self.point_at(source)
        self.page.mouse.down()
        self.point_at(target)
        if pad:
            self.point_at(self.page.locator(f"[data-placement={pad}]"))
        if drop:
            self.page.mouse.up()
            self.shows("saved")

    def segments(self):
        self.shows("saved")
        return [text.strip() for text in self.page.locator(".words").all_text_contents()]

    def edges(self):
        self.shows("saved")
        starts = self.rows.evaluate_all("(rows) => rows.map((row) => row.dataset.start)")
        ends = self.page.locator(".edge").evaluate_all("(all) => all.map(({dataset: d}) => [d.earlier, d.later])")
        return {(starts.index(earlier) + 1, starts.index(later) + 1) for earlier, later in ends}
