"""The editor in Chromium, on a real server: a cold load, and the time from a key to the frame that shows its result.

The documents are a corpus's annotated texts joined end to end. An edit counts as shown only once the server's answer
is drawn. The browser's cache is empty for every load; the server is warm.
"""

import argparse
import json
import random
import statistics
import tempfile
from collections import defaultdict
from itertools import cycle
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import chromium
from benchmarks.site import study
from benchmarks.site.documents import write_corpus
from benchmarks.site.server import Site
from inference import Annotation, read_documents

LOADS = 7
# `shown` resolves just after the first frame in which the page is drawn and nothing waits to be saved.
STOPWATCH = """
const shown = () => new Promise((resolve) => {
  const look = () => document.querySelector("#save-status[data-state=saved]")
    ? setTimeout(() => resolve(performance.now()))
    : requestAnimationFrame(look);
  requestAnimationFrame(look);
});
window.usable = shown();
addEventListener("keydown", ({timeStamp}) => { window.took = shown().then((now) => now - timeStamp); }, true);
"""
TRANSFERRED = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
# On a page that is no editor, the script stops at its first line: it has by then been fetched, parsed and linked.
SCRIPT_TIME = """async (address) => {
  const start = performance.now();
  const stop = await import(address).catch((error) => error.message);
  if (!stop.includes("#editor-data")) throw new Error(stop);
  return performance.now() - start;
}"""
SCRIPTS = {"joined": "/editor.js", "separate": "/static/editor/main.js"}


def joined(annotations: list[Annotation], size: int) -> dict[str, Any]:
    """A draft of exactly `size` segments, each text's story following the last."""
    text, source = "", cycle(annotations)
    segments: list[dict[str, int]] = []
    edges: list[tuple[int, int]] = []
    while len(segments) < size:
        part, first = next(source), len(segments)
        segments += [{"start": len(text) + start, "end": len(text) + end} for start, end in part.segments]
        edges += [(first + earlier, first + later) for earlier, later in part.edges]
        edges += [(first - 1, first)] if first else []
        text += part.text + "\n\n"
    kept = [edge for edge in edges if max(edge) < size]
    draft = {"annotator": "annotator-0", "status": "draft", "segments": segments[:size], "edges": kept}
    return {"id": f"{size} segments", "text": text[: segments[size - 1]["end"]], "annotations": [draft]}


def open_cold(browser: Browser, url: str, session: str) -> Page:
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.add_cookies([{"name": "tdag_session", "value": session, "url": url.partition("/annotations")[0]}])
    context.add_init_script(STOPWATCH)
    page = context.new_page()
    page.goto(url)
    return page


def time_actions(page: Page, size: int, rounds: int) -> dict[str, list[float]]:
    chance = random.Random(0)
    times = defaultdict(list)

    def act(name: str, *keys: str) -> None:
        for key in keys:
            page.keyboard.press(key)
            took = page.evaluate("took")
        times[name].append(took)

    for _ in range(rounds):
        segment, anchor = chance.sample(range(2, size + 1), 2)
        page.keyboard.press("Home")
        act("select", *str(segment))
        act("move", "a", *str(anchor), "Enter")
        act("undo", "Control+z")
        act("cut", "x", "Enter")
        act("join", "j")
        # A join pins its offset and may lift a segment out; each round starts from the same graph.
        act("undo", "Control+z")
        act("undo", "Control+z")
    if page.locator(".segment").count() != size or page.inner_text("#notices"):
        raise SystemExit(f"The actions did not all succeed: {page.inner_text('#notices')}")
    return times


def time_chaining_all(page: Page) -> int:
    for key in ("Control+a", "c"):
        page.keyboard.press(key)
        took = page.evaluate("took")
    return round(took)


def time_scripts(browser: Browser, origin: str) -> dict[str, int]:
    """Loading the editor's modules as the one script that the server makes of them, and one by one."""
    times = defaultdict(list)
    for _ in range(LOADS):
        for name, address in SCRIPTS.items():
            page = browser.new_page()
            page.goto(origin)
            times[name].append(page.evaluate(SCRIPT_TIME, address))
            page.close()
    return {name: round(statistics.median(values)) for name, values in times.items()}


def measure(browser: Browser, url: str, session: str, size: int, rounds: int) -> dict[str, Any]:
    loads = []
    for _ in range(LOADS + 1):
        page = open_cold(browser, url, session)
        usable = page.evaluate("usable")
        page.locator("#review-count", has_not_text="…").wait_for()
        loads.append((usable, page.evaluate(TRANSFERRED)))
        page.context.close()
    page = open_cold(browser, url, session)
    page.evaluate("usable")
    times = time_actions(page, size, rounds)

    def p95(values: list[float]) -> int:
        return round(statistics.quantiles(values, n=20, method="inclusive")[-1])

    edits = [took for name, values in times.items() if name != "select" for took in values]
    return {
        "segments": size,
        "usable_ms": round(statistics.median(usable for usable, _ in loads[1:])),
        "kilobytes": round(max(transferred for _, transferred in loads) / 1000),
        "edits": len(edits),
        "edit_to_paint_median_ms": round(statistics.median(edits)),
        "edit_to_paint_p95_ms": p95(edits),
        "p95_ms_by_action": {name: p95(values) for name, values in times.items()},
        "chain_all_ms": time_chaining_all(page),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="annotated documents")
    parser.add_argument("--segments", type=int, nargs="+", default=[25, 150])
    parser.add_argument("--rounds", type=int, default=25, help="each has six edits")
    options = parser.parse_args()
    annotations = [one.labellings[0].annotation for one in read_documents([options.corpus]) if one.labellings]
    if not annotations:
        parser.error(f"{options.corpus} has no annotated document")
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "home")) as site, sync_playwright() as playwright:
        session = study.create(site, annotators=1, drafts_each=1)["annotators"][0]["session"]
        documents = [joined(annotations, size) for size in options.segments]
        site.run("import_corpus", study.PROJECT, write_corpus(Path(folder, "joined.json"), documents))
        drafts = site.query("SELECT id FROM annotator_annotation ORDER BY document_id")[1:]
        site.serve()
        browser = chromium.launch(playwright)
        results = [
            measure(browser, f"http://127.0.0.1:{site.port}/annotations/{draft}/", session, size, options.rounds)
            for (draft,), size in zip(drafts, options.segments, strict=True)
        ]
        scripts = time_scripts(browser, f"http://127.0.0.1:{site.port}/")
    print(json.dumps({"documents": results, "script_ms": scripts}, indent=2))


if __name__ == "__main__":
    main()
