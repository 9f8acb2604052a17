"""Taking a document in: its folded graph, its marks, its direction, and a text that keeps still."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from annotator import paths
from tests.drafts import STORY, begin

# Forty segments told in order, but for 12 and 13, which come first, and 30, which is unordered with 29.
LINE = [index for index in range(40) if index not in (11, 12, 29)]
REPORT = {
    "text": "Then. " * 40,
    "cuts": range(0, 240, 6),
    "edges": [*pairwise(LINE), (11, 12), (12, 0), (27, 29), (29, 30)],
}
FOLDED = ["1…28", "12–13", "29", "30", "31–40"]


def test_a_long_report_shows_its_whole_shape_and_opens_where_it_is_worked_on(cast, edit, assert_accessible):
    editor = edit(begin(cast, **REPORT))
    page, numbers = editor.page, editor.nodes.locator(".number")
    expect(numbers).to_have_text(FOLDED)
    for node in editor.nodes.all():
        expect(node).to_be_in_viewport(ratio=1)
    expect(page.locator(".segment.departs-before .number")).to_have_text(["12", "13"])
    expect(page.locator(".departs-beside > .number:visible")).to_have_text(["30", "30"])

    editor.row(35).click()
    expect(numbers).to_have_text([*FOLDED[:4], "31–34", "35", "36–40"])
    expect(editor.node(31)).to_contain_class("earlier")
    assert {(34, 35), (35, 36)} < editor.edges()
    editor.press("Escape")
    editor.node(12).dblclick()
    expect(numbers).to_have_text(["1…28", "12", "13", *FOLDED[2:]])
    expect(page.locator(".selected:visible")).to_have_count(0)
    page.click("#open-legend")
    assert_accessible(page)
    page.click("#close-panel")

    editor.press("z z End")
    expect(editor.nodes).to_have_count(40)
    expect(editor.node(40)).to_be_in_viewport()
    editor.press("Escape f")
    expect(numbers).to_have_text(FOLDED)


def test_a_fold_is_dragged_whole_and_is_a_target_by_its_ends(cast, edit):
    editor = edit(begin(cast, **REPORT))
    mouse, last = editor.page.mouse, editor.node(31).bounding_box()
    editor.point_at(editor.node(12))
    mouse.down()
    for depth in (0.5, 1.25):  # Onto the fold, and at once onto the pad below it.
        mouse.move(last["x"] + last["width"] / 2, last["y"] + depth * last["height"])
    mouse.up()
    assert editor.edges() >= {(40, 12), (12, 13)}
    editor.drag(editor.node(30), editor.node(1), drop=False)
    expect(editor.node(2)).to_be_visible()  # Resting on a fold opens it.
    editor.press("Escape")


def test_only_likely_cuts_are_marked_until_more_are_asked_for(cast, edit):
    draft = begin(cast, text="Er fiel, stand auf. Er ging heim, schlief ein.", cuts=(), edges=())
    draft.project.documents.update(candidates=[9, 20, 34])
    editor = edit(draft)
    ticks = "(marks) => marks.map((mark) => getComputedStyle(mark).getPropertyValue('--tick') !== 'transparent')"
    marks = editor.page.locator("[data-cut]")
    assert marks.evaluate_all(ticks) == [False, True, False]
    editor.press("m")
    assert marks.evaluate_all(ticks) == [True] * 3
    editor.press("m")
    editor.row(1).hover()
    assert marks.evaluate_all(ticks) == [True] * 3


def test_a_cut_takes_the_opening_bracket_along_by_mouse_and_by_key(cast, edit):
    editor = edit(begin(cast, text='She fell (“again”) and said "help".', cuts=(), edges=()))
    editor.page.locator(".token", has_text="again").dblclick()
    expect(editor.rows).to_have_count(2)
    editor.press("x" + " ArrowRight" * 5 + " Enter")
    assert editor.segments() == ["She fell", "(“again”) and said", '"help".']


def test_a_segment_runs_in_its_documents_direction_whatever_word_it_opens_with(cast, edit):
    text = "ECG طبيعي عند الدخول. Aspirin أعطي بعد ذلك."
    editor = edit(begin(cast, text=text, cuts=[text.index("Aspirin")], edges=[(0, 1)]))
    editor.press("t")
    words = editor.page.locator(".words, .first-words, .passage > .number + span")
    assert words.evaluate_all("(all) => all.map((one) => getComputedStyle(one).direction)") == ["rtl"] * 6


def test_a_cut_in_a_long_blank_record_leaves_the_text_where_it_was(cast, edit):
    editor = edit(begin(cast, text=f"{STORY} " * 200, cuts=(), edges=()))
    for token in (2000, 3500, 1000):
        word = editor.page.locator(f'[data-token="{token}"]')
        word.evaluate("(word) => word.scrollIntoView({block: 'center'})")
        word.hover()
        before, count = word.bounding_box()["y"], editor.rows.count()
        word.dblclick()
        expect(editor.rows).to_have_count(count + 1)
        editor.next_frame()
        assert word.bounding_box()["y"] == pytest.approx(before + 25, abs=30)


def test_a_notice_leaves_the_selection_in_view_and_the_shortcuts_scroll_by_key(cast, edit):
    editor = edit(begin(cast, **REPORT))
    editor.press("End e 1 Enter")
    expect(editor.notices).to_contain_text("cycle")
    for shown in (editor.row(40), editor.node(40)):
        expect(shown).to_be_in_viewport(ratio=0.99)
    editor.press("?")
    expect(editor.page.locator("#side-panel")).to_be_focused()
    editor.next_frame()
    editor.press("End")
    expect(editor.page.locator("#panel-shortcuts dd").last).to_be_in_viewport()


def test_every_mark_that_the_styles_draw_is_in_the_legend():
    styles = "".join(sheet.read_text() for sheet in (paths.STATIC / "editor").rglob("*.css"))
    selectors = re.findall(r"\.(?:node|sample|segment|passage|edge|boundary|candidate|token)\)?((?:\.[\w-]+)+)", styles)
    drawn = {name for selector in selectors for name in selector.split(".")[1:]}
    legend = (paths.TEMPLATES / "editor" / "legend.html").read_text()
    explained = set(" ".join(re.findall(r'data-marks="([^"]*)"', legend)).split())
    assert drawn - explained == {"hovered"}
