import pytest
from django.urls import reverse

from annotator.core.markdown import render
from annotator.models import Annotation, Document, Project, User
from annotator.projects import dashboard
from annotator.templatetags.durations import duration
from annotator.workflow import lifecycle
from tests.cast import TEXT, annotate


def add(cast, name, text=TEXT):
    return cast.project.documents.create(external_id=name, text=text)


def listed(client, cast, **query):
    page = client.get(reverse("documents", args=[cast.project.pk]), query)
    api = client.get(reverse("api:documents", args=[cast.project.pk]), query).json()
    names = [document.external_id for document in page.context["documents"]]
    assert names == [document["external_id"] for document in api["results"]]
    return names


def test_the_list_is_searched_and_filtered_alike_on_the_page_and_in_the_api(cast, signed_in):
    annotate(add(cast, "case-2", "100% of the rash cleared."), cast.ann, cuts=[])
    lifecycle.skip(
        annotation=lifecycle.start(document=add(cast, "note-3"), user=cast.bob), user=cast.bob, reason="Too short"
    )
    manager, ann = signed_in(cast.manager), signed_in(cast.ann)

    assert listed(manager, cast, search="FAINTED case") == ["case-1"]
    assert listed(manager, cast, search="%") == ["case-2"]
    assert listed(manager, cast, show="new") == ["case-1", "note-3"]
    assert listed(manager, cast, show="skipped") == listed(manager, cast, annotator="bob") == ["note-3"]
    assert listed(ann, cast, show="available") == ["case-1", "note-3"]
    assert listed(ann, cast, show="submitted") == ["case-2"]
    assert listed(ann, cast, annotator="bob") == []


@pytest.mark.parametrize(
    ("written", "sought"),
    [("Échographie", "échographie"), ("пациент", "ПАЦИЕНТ"), ("E\u0301cho (a+b)", "écho"), ("ΠΌΝΟΣ", "πόνος")],
)
def test_search_ignores_case_in_any_script(cast, signed_in, written, sought):
    add(cast, "case-2", f"{written} le matin.")
    assert listed(signed_in(cast.manager), cast, search=sought) == ["case-2"]


def test_an_annotator_is_not_told_how_far_others_have_come(cast, signed_in):
    client, url = signed_in(cast.ann), reverse("api:documents", args=[cast.project.pk])

    assert "state" not in client.get(url).json()["results"][0]
    assert client.get(url, {"show": "gold"}).status_code == 403


def test_the_list_comes_in_pages(cast, signed_in):
    Document.objects.bulk_create(Document(project=cast.project, external_id=str(n), text=TEXT) for n in range(51))

    page = signed_in(cast.ann).get(reverse("documents", args=[cast.project.pk]), {"page": 2})

    assert [document.external_id for document in page.context["documents"]] == ["49", "50"]


def test_a_search_says_when_it_stopped_early(cast, signed_in):
    Document.objects.bulk_create(Document(project=cast.project, external_id=str(n), text="Rash.") for n in range(1000))
    client, url = signed_in(cast.ann), reverse("documents", args=[cast.project.pk])

    assert "first 1,000 matches" not in client.get(url, {"search": "rash"}).text
    assert "first 1,000 matches" in client.get(url, {"search": "sh"}).text


@pytest.mark.parametrize("name", ["project", "documents", "members", "api:documents", "api:progress", "api:members"])
def test_queries_do_not_grow_with_the_project(cast, signed_in, django_assert_max_num_queries, name):
    for number in range(20):
        user = User.objects.create(username=f"person-{number}")
        cast.project.memberships.create(user=user)
        document = add(cast, f"more-{number}")
        annotate(document, user)
        annotate(document, cast.manager, status="draft")
    client = signed_in(cast.manager)

    with django_assert_max_num_queries(20):
        assert client.get(reverse(name, args=[cast.project.pk])).status_code == 200


def test_averages_leave_out_unfinished_and_imported_work(cast):
    annotate(cast.document, cast.ann, active_seconds=60, edit_count=4)
    annotate(add(cast, "second"), cast.ann, active_seconds=120, edit_count=7)
    annotate(add(cast, "imported"), cast.ann)
    annotate(add(cast, "unfinished"), cast.ann, status="draft", active_seconds=30, edit_count=1)

    assert dashboard.effort(project=cast.project, user=cast.manager).annotators == [
        dashboard.AnnotatorEffort(2, 90, 5.5, "ann", submitted=3, unfinished=1, skipped=0, active_seconds=210, edits=12)
    ]


def test_cutting_ordering_and_the_control_are_timed_apart(cast, signed_in):
    annotate(cast.document, cast.ann, layers="order", assisted=False, active_seconds=900, edit_count=9)
    annotate(cast.document, cast.ann, layers="segments", assisted=False, active_seconds=100, edit_count=8)
    annotate(cast.document, cast.bob, layers="segments", assisted=False, active_seconds=200, edit_count=5)
    annotate(add(cast, "helped"), cast.bob, layers="segments", assisted=True, active_seconds=40, edit_count=1)

    def tasks(user):
        rows = signed_in(user).get(reverse("api:progress", args=[cast.project.pk])).json()["tasks"]
        return [(row["layers"], row["assisted"], row["timed"], row["mean_seconds"], row["mean_edits"]) for row in rows]

    assert tasks(cast.manager) == [
        ("segments", True, 1, 40, 1),
        ("segments", False, 2, 150, 6.5),
        ("order", False, 1, 900, 9),
    ]
    assert tasks(cast.ann) == [("segments", False, 1, 100, 8), ("order", False, 1, 900, 9)]
    assert "2 min 30 s" in signed_in(cast.manager).get(reverse("project", args=[cast.project.pk])).text


def test_durations_read_as_people_say_them():
    assert [duration(seconds) for seconds in (0, 59.4, 61, 3725)] == ["—", "59 s", "1 min 1 s", "1 h 2 min"]


def test_deleting_a_project_says_what_goes_and_needs_its_name(cast, signed_in):
    annotate(cast.document, cast.ann)
    client, url = signed_in(cast.manager), reverse("delete-project", args=[cast.project.pk])

    assert client.post(url, {"name": "falls"}).context["losses"]["submitted annotations"] == 1
    assert Annotation.objects.exists()
    client.post(url, {"name": "Falls"})
    assert not Project.objects.exists()


def test_a_script_must_confirm_a_deletion(cast, signed_in):
    annotate(cast.document, cast.ann)
    client, url = signed_in(cast.manager), reverse("api:document", args=[cast.document.pk])

    refusal = client.delete(url)
    assert (refusal.status_code, refusal.json()["error"]["details"]["submitted annotations"]) == (409, 1)
    assert client.delete(url + "?confirm=case-1").status_code == 204
    assert not Document.objects.exists()


def test_a_bad_setting_is_named_and_changes_nothing(cast, signed_in):
    url = reverse("api:project", args=[cast.project.pk])

    refusal = signed_in(cast.manager).patch(url, {"name": "New", "double_share": 101}, "application/json")

    assert (refusal.status_code, list(refusal.json()["error"]["details"])) == (400, ["double_share"])
    assert Project.objects.get().name == "Falls"


def test_guidelines_start_from_the_scheme_and_can_be_rewritten(cast, signed_in):
    client = signed_in(cast.manager)
    assert "Cut where the time changes" in cast.project.guidelines

    page = client.post(reverse("edit-guidelines", args=[cast.project.pk]), {"guidelines": "**Ours**"}, follow=True)

    assert "<strong>Ours</strong>" in page.text


@pytest.mark.parametrize("markdown", ["<script>1</script>", "[x](javascript:alert(1))", "![x](/picture.png)"])
def test_guidelines_neither_run_nor_fetch_anything(markdown):
    html = render(markdown)

    assert not any(markup in html for markup in ("<script", 'href="javascript', "<img"))


def test_skipped_work_can_be_opened_if_it_was_begun(cast, signed_in):
    begun = annotate(cast.document, cast.ann, status="skipped")
    bare = lifecycle.skip(annotation=lifecycle.assign(document=cast.document, name="bob"), user=cast.bob, reason="Away")

    page = signed_in(cast.manager).get(reverse("document", args=[cast.document.pk])).text

    assert [f'href="{reverse("editor", args=[one.pk])}"' in page for one in (begun, bare)] == [True, False]
