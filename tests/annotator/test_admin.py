import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotator import admin
from annotator.editor import editing
from annotator.models import Annotation, Document, Edit, Kind, Membership, Project, User
from annotator.projects import projects
from annotator.workflow import lifecycle
from tests.cast import PASSWORD, TEXT, annotate
from tests.diaries import finish_diaries

SURE = {"post": "yes"}


@pytest.fixture
def staff(signed_in):
    return signed_in(User.objects.create_superuser("root", password=PASSWORD))


@pytest.fixture
def edited(cast):
    annotation = annotate(cast.document, cast.ann, status="draft")
    editing.apply_edit(
        annotation=annotation, user=cast.ann, key="1", version=0, operation={"type": "merge", "offset": 9}
    )
    return annotation


def url(model, action, row=None):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{action}", args=[row.pk] if row else [])


def test_the_way_in_is_the_sites_own_sign_in_page(cast, signed_in):
    User.objects.create_superuser("root", password=PASSWORD)
    visitor = Client()
    sign_in, _ = visitor.get("/admin/annotator/user/", follow=True).redirect_chain[-1]
    assert sign_in == reverse("sign-in") + "?next=/admin/annotator/user/"
    visitor.post("/admin/login/", {"username": "root", "password": PASSWORD})
    assert visitor.get("/admin/").status_code == 302
    assert visitor.post(sign_in, {"username": "root", "password": PASSWORD}).url == "/admin/annotator/user/"
    assert signed_in(cast.manager).get("/admin/", follow=True).status_code == 403


def test_every_list_and_row_opens_and_more_rows_cost_no_more_queries(cast, staff, edited):
    def queries(model):
        with CaptureQueriesContext(connection) as captured:
            assert staff.get(url(model, "changelist")).status_code == 200
        return len(captured)

    before = {model: queries(model) for model in admin.site._registry}
    finish_diaries(cast.project, cast.bob, range(10))
    assert {model: queries(model) for model in admin.site._registry} == before
    for model in admin.site._registry:
        assert staff.get(url(model, "changelist"), {"q": "ann"}).status_code == 200
        if row := model.objects.first():
            assert staff.get(url(model, "change", row)).status_code == 200


@pytest.mark.parametrize(("term", "found"), [("", 4), ("bob", 3), (" case-1 ", 1), ("case", 0)])
def test_annotations_are_found_by_document_or_annotator(cast, staff, edited, term, found):
    finish_diaries(cast.project, cast.bob, range(3))
    assert staff.get(url(Annotation, "changelist"), {"q": term}).context["cl"].result_count == found


@pytest.mark.parametrize("model", [Document, Annotation, Edit])
def test_texts_annotations_and_edits_can_be_neither_made_nor_changed(staff, edited, model):
    before = list(model.objects.values())
    form = {"text": "Other text.", "snapshot": "{}", "status": "submitted"}
    assert staff.post(url(model, "add"), form).status_code == 403
    assert staff.post(url(model, "change", model.objects.first()), form).status_code == 403
    assert list(model.objects.values()) == before


def test_the_edit_log_cannot_be_shortened(cast, staff, edited):
    assert staff.post(url(Edit, "delete", Edit.objects.first()), SURE).status_code == 403
    assert staff.post(url(Annotation, "delete", edited), SURE).status_code == 403
    staff.post(url(Annotation, "changelist"), {"action": "delete_selected", "_selected_action": edited.pk, **SURE})
    assert Edit.objects.count() == 2


def test_deleting_a_user_never_deletes_their_work(cast, staff):
    annotate(cast.document, cast.ann)
    assert "clear “Active” instead" in staff.post(url(User, "delete", cast.ann), SURE).text
    staff.post(url(User, "changelist"), {"action": "delete_selected", "_selected_action": cast.ann.pk, **SURE})
    assert Annotation.objects.get().annotator == cast.ann
    staff.post(url(User, "delete", cast.bob), SURE)
    assert not User.objects.filter(username="bob").exists()


def test_reopening_and_deleting_keep_the_counters_right(cast, staff):
    def counters():
        return Document.objects.values_list("taken", "submitted").get()

    first = annotate(cast.document, cast.ann)
    annotate(cast.document, cast.bob)
    staff.post(url(Annotation, "changelist"), {"action": "reopen", "_selected_action": first.pk})
    assert counters() == (2, 1)
    staff.post(url(Annotation, "delete", first), SURE)
    assert counters() == (1, 1)


def test_work_under_adjudication_is_reopened_only_where_the_warning_is_shown(cast, staff):
    work = annotate(cast.document, cast.ann)
    annotate(cast.document, cast.adjudicator, kind=Kind.GOLD, status="draft")
    page = staff.post(url(Annotation, "changelist"), {"action": "reopen", "_selected_action": work.pk}, follow=True)
    assert ("an adjudication rests on it" in page.text, cast.ann.annotations.get().status) == (True, "submitted")


def test_settled_segments_cannot_be_taken_from_under_those_who_order_them(cast, staff):
    gold = annotate(cast.document, cast.adjudicator, kind=Kind.GOLD, layers="segments")
    lifecycle.assign(document=cast.document, name="ann")
    assert staff.post(url(Annotation, "delete", gold), SURE).status_code == 403
    page = staff.post(url(Annotation, "changelist"), {"action": "reopen", "_selected_action": gold.pk}, follow=True)
    assert "These segments cannot change" in page.text


def test_removing_a_member_frees_their_place_and_keeps_their_work(cast, staff, edited):
    staff.post(url(Membership, "delete", cast.ann.memberships.get()), SURE)
    assert (Annotation.objects.get().status, Document.objects.get().taken) == ("skipped", 0)
    assert staff.post(url(Membership, "delete", cast.manager.memberships.get()), SURE).status_code == 409


def test_deleting_a_document_says_what_goes_with_it(cast, staff):
    annotate(cast.document, cast.ann)
    assert "Submitted annotations: 1" in staff.get(url(Document, "delete", cast.document)).text
    assert Document.objects.get().text == TEXT
    staff.post(url(Document, "delete", cast.document), SURE)
    assert not Document.objects.exists()


def test_projects_follow_the_sites_rules(cast, staff, edited):
    form = Project.objects.values(*projects.SETTINGS).get() | {"shown_metadata": "[]"}
    staff.post(url(Project, "add"), form | {"name": "New"})
    assert Project.objects.get(name="New").guidelines == cast.project.guidelines
    assert staff.post(url(Project, "change", cast.project), form | {"protocol": "segments-first"}).status_code == 409
    staff.post(url(Project, "change", cast.project), form | {"retrain_every": 7})
    assert Project.objects.values_list("protocol", "retrain_every").get(name="Falls") == ("together", 7)


def test_staff_who_look_after_accounts_cannot_raise_their_own_powers(cast, staff, signed_in):
    clerk = User.objects.create_user("clerk", is_staff=True)
    clerk.user_permissions.add(Permission.objects.get(codename="change_user"))
    client = signed_in(clerk)
    client.post(url(User, "change", cast.ann), {"username": "anne", "is_active": "on", "is_superuser": "on"})
    assert not User.objects.get(username="anne").is_superuser
    root = User.objects.get(username="root")
    assert client.get(reverse("admin:auth_user_password_change", args=[root.pk])).status_code == 403
    assert client.get(url(Annotation, "changelist")).status_code == 403
