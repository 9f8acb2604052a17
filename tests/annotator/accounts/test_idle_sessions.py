from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from django.utils import timezone

from tests.cast import PASSWORD
from tests.forms import form_on
from tests.scene import undone

BACKGROUND = {"Background": "yes"}


@pytest.fixture
def wait(monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)

    def minutes(count):
        nonlocal now
        now += timedelta(minutes=count)

    return minutes


def is_signed_in(client):
    return client.get(reverse("api:account"), headers=BACKGROUND).status_code == 200


def test_a_session_lasts_while_it_is_used_and_ends_thirty_minutes_later(wait, cast, signed_in):
    client = signed_in(cast.ann)
    for _ in range(3):
        wait(29)
        assert client.get(reverse("home")).status_code == 200
    wait(29)
    assert is_signed_in(client)
    wait(2)
    assert not is_signed_in(client)


def test_polling_is_not_activity(wait, cast, signed_in):
    client, left = signed_in(cast.manager), []
    for _ in range(4):
        wait(10)
        client.get(reverse("jobs", args=[cast.project.pk]), headers=BACKGROUND)
        left.append(client.get(reverse("session"), headers=BACKGROUND).json()["seconds_left"])
    assert left == [1200, 600, 0, 0]


def test_activity_costs_a_write_a_minute_and_leaves_the_sessions_contents_alone(wait, cast, signed_in):
    client = signed_in(cast.ann)
    contents = Session.objects.get().session_data
    with undone() as changed:
        for _ in range(8):
            wait(0.25)
            client.get(reverse("home"))
        assert Session.objects.get().session_data == contents
    assert changed == ["django_session"] * 2


def test_a_session_from_before_the_limit_comes_under_it(wait, cast, signed_in, settings):
    settings.TDAG_IDLE_SECONDS = 0
    client = signed_in(cast.ann)
    wait(600)
    assert is_signed_in(client)
    settings.TDAG_IDLE_SECONDS = 300
    assert is_signed_in(client)
    wait(6)
    assert not is_signed_in(client)


def test_a_late_poll_does_not_delete_the_cookie_of_a_new_sign_in(wait, cast, signed_in):
    client = signed_in(cast.ann)
    wait(31)
    assert "tdag_session" not in client.get(reverse("session"), headers=BACKGROUND).cookies


def test_a_form_sent_after_the_session_ended_is_still_kept_the_next_morning(wait, cast, signed_in):
    client = signed_in(cast.manager)
    form = form_on(client, reverse("edit-guidelines", args=[cast.project.pk]), "Save")
    wait(31)
    sign_in = form.send(client, guidelines="Cut at every verb.").url
    wait(900)
    offer = client.post(sign_in, {"username": "manager", "password": PASSWORD}).url
    form_on(client, offer, "Send it now").send(client)
    cast.project.refresh_from_db()
    assert cast.project.guidelines == "Cut at every verb."
