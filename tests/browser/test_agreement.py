from django.urls import reverse
from playwright.sync_api import expect

from annotator.models import Kind
from tests.cast import annotate

CHAIN, FLASHBACK = [(0, 1), (1, 2)], [(1, 0), (0, 2)]


def test_a_kappa_leads_to_the_differences_and_one_key_settles_each(cast, visit, assert_accessible):
    cast.bob.username = "<b>bob</b> & co"
    cast.bob.save()
    annotate(cast.document, cast.ann, edges=CHAIN, assisted=True, proposal="same")
    bobs = annotate(cast.document, cast.bob, [4, 9, 28], [(2, 0), (0, 1), (1, 3)], assisted=True, proposal="same")
    annotate(cast.document, cast.manager, edges=CHAIN, assisted=False)

    page = visit(cast.adjudicator, reverse("agreement", args=[cast.project.pk]))
    expect(page.get_by_text("Krippendorff’s alpha")).to_have_count(3)
    expect(page.get_by_text("from the same proposal. Two people")).to_be_visible()
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Labels as CSV").click()
    assert download.value.suggested_filename == "Falls-agreement-items.csv"

    page.locator(".matrix a.kappa").first.click()
    expect(page.get_by_role("heading", name="1 cut and 1 placement differ")).to_be_visible()
    expect(page.locator(".cut.only")).to_have_text("1b · only <b>bob</b> & co")
    expect(page.locator("svg .node.misplaced")).to_have_text(["2 after she fainted."] * 2)
    expect(page.locator(".edge.own")).to_have_count(2)
    page.locator("svg .node.misplaced").first.click()
    expect(page.locator(".piece:target")).to_contain_text("after she fainted.")
    page.emulate_media(color_scheme="dark")
    assert_accessible(page)

    page.get_by_role("button", name="Adjudicate").click()
    card = page.locator("#review-card")
    expect(card).to_contain_text("Does a new segment start here?")
    page.keyboard.press("1")
    expect(card).to_contain_text("Where does 3 belong?")
    expect(card).to_contain_text("As ann and manager")
    page.keyboard.press("2")
    expect(page.get_by_text("Where does 3 belong?")).to_be_hidden()
    expect(page.locator("#save-status")).to_have_attribute("data-state", "saved")
    with page.expect_navigation():
        page.locator("#submit").click()
    assert cast.document.annotations.finished().get(kind=Kind.GOLD).draft.annotation == bobs.draft.annotation


def test_the_empty_report_says_what_to_do(cast, visit):
    annotate(cast.document, cast.ann, edges=FLASHBACK)
    page = visit(cast.manager, reverse("agreement", args=[cast.project.pk]))
    expect(page.locator(".empty")).to_contain_text("assign a second person")


def test_long_names_hide_no_pair_of_the_matrix(cast, visit):
    for user in (cast.ann, cast.bob, cast.manager):
        user.username += ".featherstonehaugh@st-elsewhere.example"
        user.save()
        annotate(cast.document, user, edges=CHAIN)
    page = visit(cast.adjudicator, reverse("agreement", args=[cast.project.pk]))

    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 720})
        overflows = "cards => cards.map(card => card.scrollWidth - card.clientWidth)"
        assert page.locator(".matrix, .matrix table").evaluate_all(overflows) == [0] * 6


def test_no_column_of_the_counts_is_cut_off(cast, visit):
    for user in (cast.ann, cast.bob):
        annotate(cast.document, user, edges=CHAIN)
    page = visit(cast.adjudicator, reverse("agreement", args=[cast.project.pk]))
    page.set_viewport_size({"width": 1280, "height": 720})
    page.locator(".confusion tbody td").evaluate_all("cells => cells.forEach(cell => cell.textContent = '145,400')")

    overflows = "cards => cards.map(card => card.scrollWidth - card.clientWidth)"
    assert page.locator(".kappa-card").evaluate_all(overflows) == [0] * 3


def test_the_report_opens_by_itself_once_it_is_counted(cast, visit, run_jobs, monkeypatch):
    monkeypatch.setattr("annotator.agreement.reports.MOST_UNCOUNTED", 0)
    for user in (cast.ann, cast.bob):
        annotate(cast.document, user, edges=CHAIN)
    page = visit(cast.manager, reverse("agreement", args=[cast.project.pk]))
    expect(page.locator("main")).to_contain_text("Counting the new documents")
    run_jobs()
    expect(page.locator("main")).to_contain_text("ann and bob")
