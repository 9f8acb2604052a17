"""What must hold of every route: access by role, annotators' blindness, harmless looking, and markup as text."""

import re

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse
from lxml import etree, html

from annotator import admin
from annotator.models import Annotation, User
from inference.graph.annotation import Annotation as Graph
from inference.graph.draft import Draft, Note
from tests.annotator.route_rules import ANYONE, API, PAGES, RULES
from tests.forms import forms_of
from tests.scene import body_of, make_scene, routes, undone

# What the content policy would block.
INLINE_CODE = "//style | //@style | //@*[starts-with(name(), 'on')] | //script[not(@src or @type='application/json')]"
UNSTEADY = {"/api/", "/session/"}
# Enough for any route to get past checking its fields to checking the caller.
BODY = {"id": "1", "version": 1, "operation": {"type": "chain", "segments": [0, 9]}, "seconds": 5, "reason": "Why."}


@pytest.fixture(scope="module")
def scene(django_db_setup, django_db_blocker):
    """Built once, in a transaction that each test's own is nested in."""
    with django_db_blocker.unblock(), transaction.atomic():
        yield make_scene()
        transaction.set_rollback(True)


def send(client, method, address):
    """The response, its body, and the tables that it changed before all was undone."""
    cookies = client.cookies.copy()
    with undone() as changed:
        is_form = not address.startswith("/api/v1/")
        options = (
            {} if method == "GET" else {"data": {}} if is_form else {"data": BODY, "content_type": "application/json"}
        )
        response = getattr(client, method.lower())(address, **options)
        body = body_of(response)
    client.cookies.clear()
    client.cookies.update(cookies)
    return response, body, changed


def readable(scene):
    return [address for route, address in scene.addresses() if "GET" in RULES[route.name]]


def test_every_route_and_method_has_a_rule():
    assert sorted(route.name for route in routes()) == sorted(RULES)
    for route in routes():
        if view := getattr(route.view, "cls", None):
            assert set(view().allowed_methods) - {"HEAD", "OPTIONS"} == set(RULES[route.name]), route.name


def test_all_that_a_page_does_the_same_people_can_do_through_the_api():
    for name, (methods, people, twin) in PAGES.items():
        if twin:
            callers = [who for method, who in API[twin].items() if (method == "GET") == ("POST" not in methods)]
            assert any(people <= who for who in callers), name


@pytest.mark.parametrize("name", sorted(ANYONE))
def test_each_route_admits_those_it_should_and_the_rest_change_nothing(scene, signed_in, name):
    client = Client() if name == "anonymous" else signed_in(scene.people[name])
    faults = []
    for route in routes():
        for method, people in RULES[route.name].items():
            response, _, changed = send(client, method, scene.address(route))
            status = response.status_code
            if status == 302 and response.url.startswith(reverse("sign-in") + "?next="):
                status = 401
            if name in people:
                is_right = status not in (401, 403, 404, 405) and status < 500
            else:
                # An outsider must not learn even that the thing exists.
                hidden = [404] if route.parameters else [403]
                is_right = not changed and status in {"anonymous": [401], "outsider": hidden}.get(name, [403, 404])
            if not is_right:
                faults.append((route.name, method, status, changed))
    assert faults == []


def test_every_form_that_changes_something_redirects_and_does_not_act_twice(scene, signed_in):
    client, acted = signed_in(scene.people["manager"]), set()
    pages = [send(client, "GET", address)[0] for address in readable(scene) if not address.startswith("/api/")]
    pages = [page for page in pages if page.status_code == 200 and page["Content-Type"].startswith("text/html")]
    for form in {(form.action, form.button): form for page in pages for form in forms_of(page)}.values():
        with undone() as changed:
            first = form.send(client)
            if set(changed) - {"annotator_formsubmission", "django_session", "annotator_accessentry"}:
                changed.clear()
                assert first.status_code == 302, form.action
                assert (form.send(client).get("Location"), changed) == (first.url, []), form.action
                acted.add(form.button)
    assert acted >= {"Take back", "Revoke", "Remove", "Password link", "Withdraw", "Next document"}


def test_a_project_that_one_manages_is_no_door_to_anothers_members(scene, signed_in):
    outsider = scene.people["outsider"]
    client = signed_in(outsider)
    for route in routes():
        if "project_id" in route.parameters and {"member_id", "link_id"} & set(route.parameters):
            for method in RULES[route.name]:
                address = scene.address(route, project_id=outsider.memberships.get().project_id)
                assert send(client, method, address)[2] == [], (route.name, method)


def test_what_an_annotator_sees_does_not_depend_on_what_others_wrote(scene, signed_in):
    client, ann = signed_in(scene.people["bob"]), scene.people["ann"]
    documents = reverse("documents", args=[scene.project.pk])
    filters = [f"?annotator={ann.username}", "?show=skipped", "?show=to-adjudicate", "?search=rewritten"]
    addresses = readable(scene) + [base + query for base in (documents, f"/api/v1{documents}") for query in filters]

    def look():
        bodies = {address: send(client, "GET", address)[1] for address in addresses if address not in UNSTEADY}
        return {
            address: re.sub(r'name="(csrfmiddlewaretoken|idempotency_key)" value="[^"]+"', "", body)
            for address, body in bodies.items()
        }

    before = look()
    for annotation in Annotation.objects.exclude(annotator=scene.people["bob"]):
        rewritten = Draft(Graph.from_cuts(annotation.document.text, [4]), notes=(Note(0, "segment", "rewritten"),))
        fields = {"skip_reason": "rewritten", "active_seconds": 777, "edit_count": 77, "version": 7}
        Annotation.objects.filter(pk=annotation.pk).update(snapshot=rewritten.to_snapshot(), **fields)
    User.objects.filter(pk=ann.pk).update(username="renamed")
    after = look()
    assert [address for address in before if before[address] != after[address]] == []


def test_a_managers_looking_changes_nothing_and_all_markup_stays_text(scene, signed_in):
    manager = scene.people["manager"]
    User.objects.filter(pk=manager.pk).update(is_staff=True, is_superuser=True)
    client, before, shown = signed_in(manager), scene.work(), 0
    staff_pages = [
        reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{action}", args=arguments)
        for model in admin.site._registry
        if (row := model.objects.last())
        for action, arguments in (("changelist", []), ("change", [row.pk]), ("delete", [row.pk]))
    ]
    for address in readable(scene) + staff_pages:
        response = client.get(address)
        body, kind = body_of(response), response["Content-Type"]
        assert response.status_code < 500, address
        if kind.startswith("text/html") and body:
            assert not html.fromstring(body).xpath(f"//*[@data-markup] | {INLINE_CODE}"), address
            shown += "data-markup" in body
        elif kind.startswith("image/svg"):
            drawing = etree.fromstring(body.encode())
            assert not drawing.xpath("//*[@data-markup]"), address
            assert "</script>" in "".join(drawing.itertext()), address
    assert shown > 50
    assert scene.work() == before
