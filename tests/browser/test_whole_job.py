"""The whole job on the real server, as new users do it: from the first link to a corpus in another site."""

import json
import re

import pytest
from playwright.sync_api import expect
from sklearn.metrics import cohen_kappa_score

from benchmarks.site.server import Site, wait_for
from tests.cast import PASSWORD

TEXT = "A man came to the clinic on Monday. Two weeks earlier he had fallen. The next day he went home."
CAME, FALLEN, HOME = 0, 36, 69


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path / "home") as site:
        site.serve()
        yield site


def create_account(page, link, name):
    page.goto(link)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password:").fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("link", name=name, exact=True)).to_be_visible()
    return page


def open_tab(page, name):
    page.get_by_role("navigation", name="Project").get_by_role("link", name=name).click()


def saved(page):
    expect(page.locator("#save-status")).to_have_attribute("data-state", "saved")


def starts(page):
    return page.locator(".segment").evaluate_all("rows => rows.map(row => Number(row.dataset.start))")


def edges(page):
    script = "edges => edges.map(edge => [edge.dataset.earlier, edge.dataset.later].map(Number))"
    return sorted(map(tuple, page.locator(".edge").evaluate_all(script)))


def cut_into_sentences(page):
    """Join all that the model proposed, then cut with one click a boundary."""
    for offset in starts(page)[1:]:
        page.locator(f'[data-join="{offset}"]').click()
        saved(page)
    for offset in (FALLEN, HOME):
        page.locator(f'[data-cut="{offset}"]').click()
        saved(page)
    expect(page.locator(".edge")).to_have_count(2)
    assert edges(page) == [(CAME, FALLEN), (FALLEN, HOME)]


def node(page, start):
    return page.locator(f'.node[data-start="{start}"]')


def delete_edge(page, earlier, later):
    page.keyboard.press("Escape")
    node(page, earlier).click()
    node(page, later).click(modifiers=["Control"])
    page.keyboard.press("Delete")
    expect(page.locator(f'.edge[data-earlier="{earlier}"][data-later="{later}"]')).to_have_count(0)
    page.keyboard.press("Escape")


def drag(page, earlier, later):
    node(page, earlier).drag_to(node(page, later), steps=8)
    saved(page)


def test_two_annotators_build_a_corpus_that_another_site_takes_whole(site, new_page, tmp_path):
    first_link = wait_for(lambda: re.search(r"http://\S+/link/\S+", site.log.read_text()))[0]
    manager = create_account(new_page(), first_link, "maya")
    expect(manager.get_by_text("model-labelled")).to_be_visible()

    manager.get_by_role("link", name="New project").click()
    manager.get_by_label("Name").fill("Clinic")
    manager.get_by_role("button", name="Create project").click()
    manager.get_by_role("link", name="Add documents").click()
    manager.locator("#files").set_input_files({"name": "visit.txt", "mimeType": "text/plain", "buffer": TEXT.encode()})
    manager.get_by_role("button", name="Preview the files").click()
    manager.get_by_role("button", name="Import 1 document").click()
    expect(manager.get_by_text("Imported 1 document")).to_be_visible()

    open_tab(manager, "Members")
    annotators = []
    for name in ("ann", "bob"):
        with manager.expect_navigation():
            manager.get_by_role("button", name="Create invitation link").click()
        annotators.append(create_account(new_page(), manager.locator("#secret").input_value(), name))
    for page in annotators:
        page.get_by_role("button", name="Next document").click()
        expect(page.locator(".edge").first).to_be_attached()  # The model's proposal.
        cut_into_sentences(page)

    ann, bob = annotators
    drag(ann, HOME, CAME)
    expect(ann.locator("#notices")).to_contain_text("1 → 2 → 3")
    delete_edge(ann, CAME, FALLEN)
    drag(ann, FALLEN, CAME)
    drag(ann, CAME, HOME)
    ann.reload()
    expect(ann.locator(".edge")).to_have_count(2)
    assert edges(ann) == [(CAME, HOME), (FALLEN, CAME)]
    delete_edge(bob, CAME, FALLEN)
    drag(bob, CAME, HOME)
    for page in annotators:
        page.locator("#submit").click()
        expect(page.get_by_text("No document is waiting for you")).to_be_visible()

    open_tab(manager, "Agreement")
    order_kappa = cohen_kappa_score(["backward", "forward", "forward"], ["null", "forward", "forward"])
    expect(manager.locator("main")).to_contain_text(f"{order_kappa:.2f}")
    (pair,) = json.loads(site.run("agreement", "Clinic", "--json").stdout)["pairs"]
    assert (pair["boundary"]["kappa"], pair["order"]["kappa"]) == (1, pytest.approx(order_kappa))

    open_tab(manager, "Export")
    with manager.expect_download() as download:
        manager.get_by_role("button", name="Export").click()
    download.value.save_as(tmp_path / "corpus.json")
    corpus = json.loads((tmp_path / "corpus.json").read_text())
    graphs = {work["annotator"]: work["edges"] for work in corpus["documents"][0]["annotations"]}
    assert graphs == {"ann": [[0, 2], [1, 0]], "bob": [[0, 2], [1, 2]]}

    elsewhere = Site(tmp_path / "elsewhere")
    elsewhere.run("import_corpus", "Copy", tmp_path / "corpus.json")
    assert json.loads(elsewhere.run("export_corpus", "Copy").stdout) == corpus
