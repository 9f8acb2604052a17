import pytest
from django.urls import reverse

from annotator.editor import editor_files
from annotator.learning import proposals
from annotator.workflow import lifecycle
from inference.errors import InputError
from tests.drafts import STARTS, begin, believe


@pytest.fixture
def get(cast, signed_in):
    return lambda route, annotation, *more: signed_in(cast.ann).get(reverse(route, args=[annotation.pk, *more]))


def test_tokens_carry_code_point_offsets_and_break_at_every_stored_cut(cast, get):
    text = get("api:editor-text", begin(cast, text=" 🙂 She fell\ntwo days ago.", cuts=[9], edges=())).json()
    assert text["tokens"] == ["🙂 ", "She ", "fe", "ll\n", "two ", "days ", "ago", "."]
    assert text["offsets"] == [1, 3, 7, 9, 12, 16, 21, 24]
    assert text["time_expressions"] == [[12, 24]]


@pytest.mark.parametrize(("edges", "central"), [([(0, 1), (1, 2)], None), ([(1, 0), (2, 0), (0, 4), (3, 4)], 0)])
def test_the_central_event_is_where_most_threads_begin_to_meet(cast, get, edges, central):
    assert get("api:editor-state", begin(cast, edges=edges)).json()["central"] == central


def test_a_preview_says_what_would_be_lost_and_stores_nothing(cast, signed_in):
    draft, client = begin(cast), signed_in(cast.ann)

    def preview(**operation):
        url = reverse("api:editor-preview", args=[draft.pk])
        return client.post(url, {"operation": operation}, content_type="application/json")

    assert preview(type="disconnect", earlier=STARTS[1], later=STARTS[2]).json() == {
        "edges": [[0, 1], [2, 3], [3, 4]],
        "gained": {"pairs": 0, "earlier": [], "later": []},
        "lost": {"pairs": 6, "earlier": [0, 1], "later": [2, 3, 4]},
    }
    assert [preview(type=name, offset=STARTS[1]).status_code for name in ("merge", "propose", "undo")] == [422] * 3
    draft.refresh_from_db()
    assert (draft.version, draft.edits.count()) == (0, 0)


@pytest.mark.parametrize(
    ("layers", "asked"),
    [("both", [STARTS[4], None]), ("segments", [STARTS[4]]), ("order", [None])],
)
def test_the_review_asks_only_about_the_layers_in_hand(cast, get, monkeypatch, layers, asked):
    believe(monkeypatch)
    questions = get("api:editor-review", begin(cast, assisted=True, layers=layers)).json()["questions"]
    assert [question["offset"] for question in questions] == asked


def test_the_editor_opens_without_a_model_and_the_review_says_why(cast, get, monkeypatch):
    def damaged(*arguments):
        raise InputError("The model file is damaged.")

    monkeypatch.setattr(proposals, "model_for", damaged)
    draft = lifecycle.start(document=cast.document, user=cast.ann)
    assert get("editor", draft).status_code == 200
    assert get("api:editor-review", draft).json() == {
        "version": 0,
        "questions": [],
        "more": False,
        "fault": "The model file is damaged.",
        "notice": "",
        "caveat": "",
    }


@pytest.mark.parametrize(("extension", "mark"), [("svg", b"<svg"), ("png", b"PNG"), ("pdf", b"%PDF"), ("dot", b"->")])
def test_the_graph_downloads(cast, get, extension, mark):
    reply = get("api:editor-drawing", begin(cast), extension)
    assert mark in reply.content
    assert reply["Content-Disposition"] == f'attachment; filename="story-1.{extension}"'


def test_a_client_that_accepts_only_the_picture_gets_it(cast, signed_in):
    address = reverse("api:editor-drawing", args=[begin(cast).pk, "svg"])
    assert signed_in(cast.ann).get(address, headers={"Accept": "image/svg+xml"})["Content-Type"] == "image/svg+xml"


def test_an_unknown_picture_format_is_not_found(cast, get):
    assert get("api:editor-drawing", begin(cast), "gif").status_code == 404


def test_work_that_is_only_assigned_leads_to_its_document_and_is_not_begun_by_looking(cast, get):
    assigned = lifecycle.assign(document=cast.document, name="ann")
    assert get("editor", assigned).url == reverse("document", args=[cast.document.pk])
    assert get("api:editor-state", assigned).status_code == 422
    assigned.refresh_from_db()
    assert assigned.snapshot is None


@pytest.mark.parametrize(("extension", "media_type"), [("js", "text/javascript"), ("css", "text/css")])
def test_browsers_keep_the_script_and_styles_only_under_the_present_digest(client, extension, media_type):
    address = editor_files.address(extension)
    present, outdated = client.get(address), client.get(address + "0")
    assert present["Content-Type"].startswith(media_type)
    assert ("immutable" in present["Cache-Control"], outdated["Cache-Control"]) == (True, "no-store")


def test_the_layout_has_a_node_for_each_segment_unless_it_is_asked_for_folded(cast, signed_in):
    address = reverse("api:editor-state", args=[begin(cast, edges=[(2, 0), (0, 1), (1, 3), (3, 4)]).pk])
    plain, folded = (signed_in(cast.ann).get(address, query).json() for query in ({}, {"layout": "folded"}))
    assert (len(plain["layout"]["nodes"]), plain["departures"]) == (5, [[2, "before"]])
    assert (folded["layout"]["runs"], folded["layout"]["links"]) == ([[0, 1, 3, 4], [2]], [[1, 0]])


def test_a_picture_of_an_arabic_document_runs_right_to_left_from_a_latin_word(cast, get):
    draft = begin(cast, text="ECG طبيعي عند الدخول", cuts=(), edges=())
    assert "\u202b1. ECG طبيعي عند الدخول\u202c" in get("api:editor-drawing", draft, "svg").text
