import logging

import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse

from annotator.chat import choices, servers
from annotator.models import ChatKey, ChatServer, User
from tests.chat_server import KEY, answer, prompt_of, refusal

ADD = "/admin/annotator/chatserver/add/"


@pytest.fixture
def admin(db, signed_in):
    return signed_in(User.objects.create_superuser("root"))


@pytest.fixture
def form(stand_in):
    limits = {"context_tokens": 16_384, "timeout": 30, "parallel": 1}
    return {"name": "Ward GPU", "address": stand_in.address, "model": "big", **limits}


def page_of(server):
    return reverse("admin:annotator_chatserver_change", args=[server.pk])


def test_staff_with_every_permission_cannot_see_or_set_a_server(server, signed_in, form):
    staff = User.objects.create_user("clerk", is_staff=True)
    staff.user_permissions.set(Permission.objects.all())
    client = signed_in(staff)
    assert {client.get(page_of(server)).status_code, client.post(ADD, form).status_code} == {403}
    assert "Chat servers" not in client.get("/admin/").text


@pytest.mark.parametrize(
    ("response", "outcome"),
    [
        (answer([1, 2, 3], [[2, 1, 3]]), "ordered them rightly"),
        (answer([1, 2, 3], [[1, 2, 3]]), "may be too weak"),
        (refusal(401, f"Bad key {KEY}"), "The server refuses the key (HTTP 401)."),
    ],
)
def test_the_test_button_sends_no_ones_text_and_says_what_happened(cast, admin, form, stand_in, response, outcome):
    stand_in.usually = response
    waiting = admin.post(ADD, form | {"api_password": KEY, "_test": "1"}, follow=True).text
    assert ("waiting for a worker" in waiting, stand_in.requests) == (True, [])
    server = ChatServer.objects.get()
    for _ in range(2):
        servers.run_test(server.pk)
    (request,) = stand_in.requests
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert prompt_of(request).endswith("3: She went home on Friday.")
    assert outcome in admin.get(page_of(server)).text


def test_a_stored_key_is_kept_but_never_for_a_new_address(admin, server, form):
    admin.post(page_of(server), form | {"model": "bigger"})
    assert ChatKey.objects.get().value == KEY
    moved = form | {"address": f"{form['address']}/other"}
    assert "not sent to a new address" in admin.post(page_of(server), moved).text
    admin.post(page_of(server), moved | {"forget_key": "on"})
    assert (ChatKey.objects.get().value, ChatServer.objects.get().address) == ("", moved["address"])


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"address": "gpu:8080"}, "looks like http://"),
        ({"api_password": "two words"}, "no spaces"),
        ({"answer_tokens": 16_000}, "must leave 1,024"),
    ],
)
def test_bad_settings_come_back_without_the_key(admin, form, bad, message):
    page = admin.post(ADD, form | {"api_password": KEY} | bad).text
    assert (message in page, KEY in page, ChatServer.objects.exists()) == (True, False, False)


def test_the_key_reaches_no_page_export_or_log(cast, admin, server, choose, ask, stand_in, caplog):
    caplog.set_level(logging.DEBUG)
    stand_in.usually = refusal(500, f"Could not use {KEY}")
    choose()
    job = ask()
    names = ["chat", "models", "jobs", "api:chat", "api:chat-documents", "api:jobs", "api:export"]
    addresses = [page_of(server), job.get_absolute_url(), *(reverse(name, args=[cast.project.pk]) for name in names)]
    shown = b"".join(admin.get(address).getvalue() for address in addresses).decode()
    assert "Could not use …" in shown
    assert KEY not in shown + caplog.text
    assert "fainted" not in caplog.text


def test_deleting_a_server_ends_its_use(cast, admin, server, choose):
    choose()
    address = reverse("admin:annotator_chatserver_delete", args=[server.pk])
    assert "Falls" in admin.get(address).text
    admin.post(address, {"post": "yes"})
    assert (choices.of(cast.project), ChatKey.objects.exists()) == (None, False)


def test_a_restored_site_sends_nothing_until_an_admin_saves_the_server(cast, admin, server, choose, ask, form):
    choose()
    ChatKey.objects.all().delete()
    assert ask() is None
    assert "restored from a backup" in admin.get(reverse("chat", args=[cast.project.pk])).text
    admin.post(page_of(server), form)
    assert ask().status == "done"
