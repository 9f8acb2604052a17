"""Sign-in throttling, headers, logs, and what people are told when the machine or its set-up is at fault."""

import logging
from datetime import timedelta

import pytest
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import F
from django.test import Client
from django.urls import reverse

from annotator.accounts import people
from annotator.core.logs import DiscreetFormatter
from annotator.models.site import SignInAttempt
from tests.cast import PASSWORD, TEXT

pytestmark = pytest.mark.django_db


def sign_in(name, password=PASSWORD, address="127.0.0.1", **headers):
    response = Client(REMOTE_ADDR=address, **headers).post(reverse("sign-in"), {"username": name, "password": password})
    return "in" if response.status_code == 302 else "throttled" if "Too many failed" in response.text else "refused"


def test_five_wrong_passwords_shut_out_even_the_right_one_for_a_while(cast):
    assert [sign_in("ann", "wrong") for _ in range(6)] == ["refused"] * 5 + ["throttled"]
    assert sign_in("ann") == "throttled"
    assert sign_in("ann", HTTP_X_FORWARDED_FOR="127.0.0.9") == "throttled"
    assert (sign_in("bob"), sign_in("ann", address="127.0.0.2")) == ("in", "in")

    SignInAttempt.objects.update(made=F("made") - timedelta(minutes=16))
    assert sign_in("ann") == "in"


def test_signing_in_forgets_earlier_slips(cast):
    for _ in range(2):
        assert [sign_in("ann", password) for password in ["wrong"] * 4 + [PASSWORD]] == ["refused"] * 4 + ["in"]


def test_one_name_is_throttled_across_addresses(cast):
    for number in range(25):
        sign_in("ann", "wrong", address=f"127.0.1.{number}")
    assert sign_in("ann") == "throttled"


def test_one_address_is_throttled_across_names(cast):
    SignInAttempt.objects.bulk_create(SignInAttempt(name_digest=str(n), address="127.0.0.1") for n in range(100))
    assert (sign_in("ann"), sign_in("ann", address="127.0.0.2")) == ("throttled", "in")


@pytest.mark.parametrize("password", ["sh0rt-one", "password123", "31415926535897", "adjudicator1"])
def test_weak_passwords_are_refused(cast, password):
    with pytest.raises(ValidationError):
        validate_password(password, cast.adjudicator)


def test_pages_allow_nothing_inline_or_foreign_and_are_not_cached(cast, signed_in):
    response = signed_in(cast.ann).get(reverse("home"))
    assert response["Content-Security-Policy"].startswith("default-src 'self';")
    assert "unsafe" not in response["Content-Security-Policy"]
    assert "no-store" in response["Cache-Control"]


def test_a_wrong_host_names_the_setting(client):
    response = client.get(reverse("sign-in"), HTTP_HOST="ward.example")
    assert (response.status_code, "TDAG_URL" in response.text) == (400, True)


@pytest.mark.parametrize(("headers", "told"), [({"Origin": "https://ward.example"}, "TDAG_URL"), ({}, "reload")])
def test_a_form_from_elsewhere_or_without_its_token_is_refused_with_the_reason(cast, headers, told):
    client = Client(enforce_csrf_checks=True)
    client.force_login(cast.manager)
    for route in ("sign-out", "api:projects"):
        response = client.post(reverse(route), headers=headers)
        assert response.status_code == 403
    assert told in client.post(reverse("sign-out"), headers=headers).text


def test_the_log_of_a_crash_holds_neither_text_nor_link_secret(caplog, monkeypatch):
    link = people.first_admin_link()

    def choke(secret):
        try:
            int(TEXT)
        except ValueError as error:
            raise KeyError(secret) from error

    monkeypatch.setattr(people, "find_link", choke)
    assert Client(raise_request_exception=False).get(link).status_code == 500

    (handler,) = [each for each in logging.getLogger().handlers if isinstance(each.formatter, DiscreetFormatter)]
    log = "\n".join(map(handler.format, caplog.records))
    assert all(part in log for part in ("gave 500", "in choke", "ValueError", "KeyError"))
    assert "She fell" not in log
    assert link.strip("/").rpartition("/")[2] not in log


@pytest.mark.skipif(connection.vendor != "sqlite", reason="fills an SQLite file")
@pytest.mark.django_db(transaction=True)
def test_a_full_disk_is_named(cast, signed_in):
    client = signed_in(cast.manager)
    client.raise_request_exception = False
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count=1")  # No page more than it has now.
    project = {"name": "Large", "description": "x" * 100_000}
    response = client.post(reverse("api:projects"), project, content_type="application/json")
    connection.close()
    assert (response.status_code, response.json()["error"]["code"]) == (507, "disk_full")


@pytest.mark.parametrize(("kind", "megabytes"), [("multipart/form-data; boundary=b", 217), ("application/json", 17)])
def test_an_oversize_request_is_refused_unread(cast, signed_in, kind, megabytes):
    route = reverse("api:import", args=[cast.project.pk])
    response = signed_in(cast.manager).generic("POST", route, b"{}", kind, CONTENT_LENGTH=str(megabytes * 1024**2))
    assert response.status_code == 413
    assert "200 MB" in response.json()["error"]["message"]


def test_too_many_files_are_refused_with_advice(cast, signed_in, settings):
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 2
    files = [SimpleUploadedFile(f"{number}.txt", b"She fell.") for number in range(3)]
    response = signed_in(cast.manager).post(reverse("import", args=[cast.project.pk]), {"files": files})
    assert (response.status_code, "as a zip" in response.text) == (400, True)


def test_the_log_of_a_download_that_broke_off_holds_no_text():
    # As granian logs it.
    message = f'Application callable raised an exception\nTraceback:\n  File "a.py", line 3, in b\nValueError: {TEXT}'
    log = DiscreetFormatter().format(logging.makeLogRecord({"name": "_granian.utils", "msg": message}))
    assert log == 'A response broke off:\n  File "a.py", line 3, in b'
