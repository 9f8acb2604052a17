"""Slips in an address or a form, and bad timing, get an answer and never a crash."""

import pytest
from lxml import html

from annotator.core import access
from annotator.models import Document, Role
from tests.annotator.core.test_every_route import scene  # noqa: F401
from tests.annotator.route_rules import PAGES
from tests.scene import body_of, routes, undone

SLIPS = ["", "a\0b", "9" * 30, "-1", "x" * 300]
# Fields of links and of forms that appear only in some states.
UNSEEN = {"page", "a", "b", "measure", "annotator", "role", "name"}


@pytest.mark.parametrize("slip", SLIPS, ids=["empty", "nul", "huge", "negative", "long"])
def test_no_page_crashes_on_a_slip_in_its_fields(scene, signed_in, slip):  # noqa: F811
    client = signed_in(scene.people["manager"])
    pages = [route for route in routes() if route.name in PAGES and route.name not in ("sign-out", "api-reference")]
    for route in pages:
        address, methods = scene.address(route), PAGES[route.name][0].split()
        with undone():
            shown = client.get(address)
            is_page = shown.status_code == 200 and shown["Content-Type"].startswith("text/html")
            named = html.fromstring(body_of(shown)).xpath("//form//@name") if is_page else []
        fields = dict.fromkeys((UNSEEN | set(named)) - {"csrfmiddlewaretoken"}, slip)
        for method in methods:
            with undone():
                assert getattr(client, method.lower())(address, fields).status_code < 500, (route.name, method)


def test_an_id_too_large_for_the_database_is_refused(scene, signed_in):  # noqa: F811
    client = signed_in(scene.people["manager"])
    for route in routes():
        for name in (name for name in route.parameters if name.endswith("_id")):
            for method in PAGES[route.name][0].split() if route.name in PAGES else []:
                with undone() as changed:
                    status = getattr(client, method.lower())(scene.address(route, **{name: 10**30})).status_code
                assert (status in (404, 409), changed) == (True, []), (route.name, name)


@pytest.mark.parametrize(
    ("method", "name"),
    [
        ("get", "document"),
        ("get", "api:document"),
        ("post", "start-document"),
        ("post", "api:assign"),
        ("post", "api:annotation-submit"),
        ("post", "api:annotation-skip"),
    ],
)
def test_a_document_deleted_during_the_request_is_not_found(scene, signed_in, monkeypatch, method, name):  # noqa: F811
    def delete_once_admitted(user, project):
        Document.objects.filter(pk=scene.values["document_id"]).delete()
        return Role.MANAGER

    client, (route,) = signed_in(scene.people["ann"]), (route for route in routes() if route.name == name)
    monkeypatch.setattr(access, "role_in", delete_once_admitted)
    body = {"annotator": scene.people["bob"].username, "version": 1, "reason": "Why."}

    assert getattr(client, method)(scene.address(route), body, content_type="application/json").status_code == 404


@pytest.mark.parametrize("depth", [101, 1000])
def test_every_route_refuses_json_that_is_nested_too_deep(scene, signed_in, depth):  # noqa: F811
    client, refused = signed_in(scene.people["manager"]), set()
    body = '{"operation": ' * depth + "1" + "}" * depth
    for route in (route for route in routes() if route.name.startswith("api:")):
        for method in ("post", "put", "patch"):
            with undone():
                answer = getattr(client, method)(scene.address(route), body, content_type="application/json")
            assert answer.status_code < 500, route.name
            if answer.status_code == 400 and "100 levels deep" in answer.text:
                refused.add(route.name)
    assert {"api:projects", "api:annotation-skip"} <= refused
