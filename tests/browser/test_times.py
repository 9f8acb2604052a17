import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from annotator.models import Document
from annotator.projects import projects
from annotator.workflow import adjudication
from tests.browser.editor_page import EditorPage
from tests.cast import annotate
from tests.drafts import begin


@pytest.fixture
def edit(cast, visit):
    def open_editor(**fields):
        cast.project = projects.update_project(project_id=cast.project.pk, times=True)
        return EditorPage(visit(cast.ann, reverse("editor", args=[begin(cast, **fields).pk])))

    return open_editor


def type_time(editor, words, understood, key="Enter"):
    editor.page.keyboard.type(words)
    expect(editor.page.locator("#time-reading")).to_contain_text(understood)
    editor.press(key)


def times_of(editor):
    editor.shows("saved")
    return editor.rows.evaluate_all("(rows) => rows.map((row) => row.querySelector('.time')?.textContent ?? '')")


def test_times_are_typed_as_people_write_them_and_one_action_mends_the_order(edit, assert_accessible):
    editor = edit()
    page = editor.page
    editor.press("1 Shift+D d")
    type_time(editor, "17 Mar 2014", "Understood: 17 Mar 2014 (central event).", "Shift+Enter")
    expect(page.locator("#time-title")).to_have_text("When does 3 start?")
    type_time(editor, "soonish", "“soonish” is not a date that can be read.")
    assert_accessible(page)
    page.locator("#time-field").select_text()
    type_time(editor, "1 wk before", "1 week before (10 Mar 2014). That contradicts its order with 1 in the graph.")
    assert times_of(editor) == ["17 Mar 2014", "", "1 week before", "", ""]

    contradiction = "The graph puts 1 (17 Mar 2014) before 3 (1 week before), but their times say the opposite."
    expect(page.locator("#contradiction")).to_have_text(contradiction)
    page.locator("#submit").click()
    expect(page.locator("#submit-warnings")).to_have_text(contradiction)
    page.locator("#keep-working").click()
    editor.press("Shift+O")
    assert (3, 1) in editor.edges()
    expect(page.locator("#contradictions")).to_be_hidden()
    editor.press("Control+z")
    expect(page.locator("#contradictions")).to_be_visible()


def test_a_reading_that_is_not_on_screen_is_not_saved(edit):
    editor = edit(central=0)
    editor.press("3 d")
    editor.page.context.set_offline(True)
    editor.page.keyboard.type("day 5\n")
    expect(editor.page.locator("#time-reading")).to_have_text("The server cannot be reached.")
    editor.page.context.set_offline(False)
    editor.page.keyboard.press("Enter")
    expect(editor.page.locator("#time-reading")).to_have_text("Understood: 4 days after.")
    editor.press("Escape")
    assert times_of(editor) == ["central event", "", "", "", ""]


def test_a_time_typed_when_the_sign_in_has_ended_waits_for_the_next(cast, edit, sign_in):
    editor = edit(central=0)
    Session.objects.all().delete()
    editor.press("3 d", then=None)
    editor.page.keyboard.type("day 5")
    expect(editor.page.locator("#time-reading a")).to_have_text("Sign in again")
    sign_in(editor.page, cast.ann)
    editor.page.keyboard.press("Enter")
    type_time(editor, "", "Understood: 4 days after.")
    assert times_of(editor)[2] == "4 days after"


def test_a_new_central_event_recounts_the_distances_and_a_join_says_which_time_it_dropped(edit):
    editor = edit(times={2: "P1D", 3: "P2D", 4: "P5D"}, central=0)
    editor.press("3 Shift+D")
    assert times_of(editor) == ["1 day before", "", "central event", "1 day after", "4 days after"]
    editor.row(5).click()
    editor.press("j")
    expect(editor.notices).to_contain_text("the join dropped “4 days after”")
    editor.row(4).locator(".time").click()
    type_time(editor, "", "Now: 1 day after.")
    editor.press("i")
    expect(editor.page.locator("#pin-list .link")).to_contain_text(["3: the central event", "4: 1 day after"])


def test_the_timeline_has_an_axis_follows_edits_and_downloads(edit, assert_accessible):
    editor = edit(edges=[(1, 2), (2, 0), (0, 3), (3, 4)], times={2: "-P1W", 4: "P2D"}, central=0)
    page = editor.page
    editor.press("t")
    bounded = "between the central event and 2 days after"
    captions = page.locator("#timeline small")
    expect(captions).to_have_text(
        ["earlier than 1 week before", "1 week before", "central event", bounded, "2 days after"]
    )
    expect(page.locator(".axis circle")).to_have_count(2)
    assert_accessible(page)
    page.locator(".passage", has_text="scan").click()
    editor.press("d")
    type_time(editor, "day 2", "1 day after")
    expect(captions.nth(3)).to_have_text("1 day after")
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Timeline as PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")


def test_a_patients_page_draws_one_axis_for_all_their_notes(cast, visit, assert_accessible):
    for date in ("2014-03-17", "2014-03-01"):
        begin(cast, times={0: date, 2: "-P1W"}, central=0)
    cast.project.documents.update(meta={"who": "P7"})
    projects.update_project(project_id=cast.project.pk, times=True, patient_column="who")
    page = visit(cast.ann, reverse("patients", args=[cast.project.pk]))
    page.get_by_role("link", name="P7").click()
    expect(page.locator(".dated small")).to_contain_text(["22 Feb", "1 Mar", "10 Mar", "17 Mar"])
    expect(page.locator(".axis circle, .axis .central")).to_have_count(4)
    assert_accessible(page)


def test_the_editor_shows_the_date_and_the_chosen_metadata_and_no_times_unless_they_are_on(cast, visit):
    draft = begin(cast, times={2: "-P1W"}, central=0)
    cast.project.documents.update(meta={"day": "17 March 2014", "ward": "<b>7</b>", "name": "hidden"})
    projects.update_project(project_id=cast.project.pk, date_column="day", shown_metadata=["ward"])
    editor = EditorPage(visit(cast.ann, reverse("editor", args=[draft.pk])))
    expect(editor.page.locator("#document-facts dd")).to_have_text(["Mon 17 Mar 2014", "<b>7</b>"])
    editor.press("3 d ? t")
    expect(editor.page.locator("#timeline .passage")).to_have_count(5)
    expect(editor.page.locator(".time, #time-dialog, #order-by-times, .axis *")).to_have_count(0)
    expect(editor.page.locator("#command-keys")).not_to_contain_text("distance")
    expect(editor.page.locator("#panel-guidelines")).not_to_contain_text("Layer 3")


def test_an_adjudicator_picks_an_annotators_time_or_types_another(cast, visit):
    projects.update_project(project_id=cast.project.pk, times=True)
    document = Document.objects.get()
    for user, times in ((cast.ann, [None, "-PT1H", "P1D"]), (cast.bob, [None, "-PT5M", "P2D"])):
        annotate(document, user, edges=[(1, 0), (0, 2)], times=times, central=0)
    gold = adjudication.start(document=document, user=cast.adjudicator)
    editor = EditorPage(visit(cast.adjudicator, reverse("editor", args=[gold.pk])))
    prompt = editor.page.locator("#review-prompt")
    expect(prompt).to_have_text("When does 2 start?")
    editor.press("2")
    expect(prompt).to_have_text("When does 3 start?")
    editor.press("e")
    type_time(editor, "36 h later", "36 hours after")
    expect(editor.page.locator("#review-count")).to_have_text("0")
    assert times_of(editor) == ["central event", "5 minutes before", "36 hours after"]
