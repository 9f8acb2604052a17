import csv
import getpass
import io
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection, transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotator import access_log
from annotator.access_log import Event, guard
from annotator.accounts import people, tokens
from annotator.models import AccessEntry, Project, Role, User
from annotator.projects import projects
from annotator.transfer import exporting
from tests.cast import PASSWORD, annotate
from tests.scene import body_of, undone


@pytest.fixture
def news(cast):
    """Gives the entries since it was last asked, as (who, event, documents, detail)."""
    seen = AccessEntry.objects.latest("pk").pk

    def since(*fields):
        nonlocal seen
        entries = list(AccessEntry.objects.filter(pk__gt=seen).order_by("pk"))
        seen = entries[-1].pk if entries else seen
        fields = fields or ("user_name", "event", "document_ids", "detail")
        return [tuple(getattr(entry, field) for field in fields) for entry in entries]

    return since


@pytest.fixture
def root(signed_in):
    return signed_in(User.objects.create_superuser("root", password=PASSWORD))


def test_a_search_logs_what_it_found_and_not_its_words(cast, signed_in, news):
    cast.project.documents.create(external_id="case-2", text="He slept.")
    signed_in(cast.ann).get(reverse("documents", args=[cast.project.pk]), {"search": "fainted"})
    assert news() == [("ann", "searched", ["case-1"], "Opening words")]
    assert "fainted" not in str(list(AccessEntry.objects.values()))


def test_an_entry_says_how_and_from_where_and_a_refusal_is_no_opening(cast, signed_in, news):
    bearer = {"Authorization": f"Bearer {tokens.create(user=cast.bob, name='script')[1]}"}
    news()
    Client(REMOTE_ADDR="192.0.2.7").get(reverse("api:document", args=[cast.document.pk]), headers=bearer)
    for user in (cast.ann, cast.outsider):
        signed_in(user).get(reverse("document", args=[cast.document.pk]))
    assert news("user_name", "channel", "address") == [("bob", "token", "192.0.2.7"), ("ann", "browser", "127.0.0.1")]


def test_an_edit_and_the_review_after_it_write_nothing_to_the_log_or_the_session(cast, signed_in, news):
    draft, client = annotate(cast.document, cast.ann, status="draft"), signed_in(cast.ann)
    client.get(reverse("editor", args=[draft.pk]))
    edit = {"id": "1", "version": 0, "operation": {"type": "merge", "offset": 9}}
    with undone() as changed:
        assert client.post(reverse("api:editor-edits", args=[draft.pk]), edit, "application/json").status_code == 200
        assert client.get(reverse("api:editor-review", args=[draft.pk])).status_code == 200
    assert set(changed) == {"annotator_annotation", "annotator_edit"}
    assert news() == [("ann", "opened", ["case-1"], "In the editor")]


def test_a_long_sitting_is_logged_again(cast, signed_in, news, monkeypatch):
    address = reverse("api:editor-review", args=[annotate(cast.document, cast.ann, status="draft").pk])
    client, later = signed_in(cast.ann), timezone.now() + timedelta(minutes=11)
    client.get(address)
    monkeypatch.setattr(timezone, "now", lambda: later)
    client.get(address)
    assert news("event") == [("opened",)] * 2


def test_text_that_cannot_be_logged_is_not_given(cast, signed_in):
    def refuse(execute, sql, *rest):
        if sql.startswith('INSERT INTO "annotator_accessentry"'):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    client = signed_in(cast.ann)
    client.raise_request_exception = False
    with connection.execute_wrapper(refuse):
        response = client.get(reverse("document", args=[cast.document.pk]))
    assert response.status_code >= 500
    assert "fainted" not in response.text


def test_exports_are_logged_from_a_command_and_a_job_and_again_when_fetched(cast, signed_in, news, run_jobs, tmp_path):
    call_command("export_corpus", "Falls", output=tmp_path / "falls.json")
    job = exporting.start(project=cast.project, user=cast.manager, choice=exporting.Choice(split="80/10/10"))
    run_jobs()
    job.refresh_from_db()
    signed_in(User.objects.create_superuser("root")).get(job.result["link"]["url"])
    assert news("user_name", "channel", "event", "document_ids") == [
        (getpass.getuser(), "command", "exported", ["case-1"]),
        ("manager", "job", "exported", ["case-1"]),
        ("root", "browser", "downloaded", ["case-1"]),
    ]


def test_sign_ins_are_logged_but_not_a_name_that_is_nobodys(cast, news):
    client = Client()
    for name, password in [("ann", "wrong"), (PASSWORD, "x"), ("ann", PASSWORD)]:
        client.post(reverse("sign-in"), {"username": name, "password": password})
    client.post(reverse("sign-out"))
    assert news("user_name", "event") == [
        ("ann", "sign-in-refused"),
        ("", "sign-in-refused"),
        ("ann", "signed-in"),
        ("ann", "signed-out"),
    ]


def test_changes_of_role_are_logged_whichever_way_they_are_made(cast, signed_in, root, news):
    manager, bob = signed_in(cast.manager), cast.bob.memberships.get()
    for _ in range(2):
        manager.post(reverse("change-role", args=[cast.project.pk, bob.pk]), {"role": "adjudicator"})
    root.post(reverse("admin:annotator_membership_delete", args=[bob.pk]), {"post": "yes"})
    root.post(reverse("admin:annotator_user_change", args=[cast.ann.pk]), {"username": "ann", "is_staff": "on"})
    assert news("user_name", "detail") == [
        ("manager", "Changed bob from annotator to adjudicator"),
        ("root", "Removed bob, who was adjudicator"),
        ("root", "Changed the user ann (active: no; staff: yes)"),
    ]
    path = people.invite(project=cast.project, role=Role.ANNOTATOR, issuer=cast.manager)[1]
    news()
    Client().post(path, {"username": "kim", "password1": PASSWORD, "password2": PASSWORD})
    assert news("user_name", "detail") == [
        ("kim", "Set the password of kim"),
        ("kim", "Accepted an invitation from manager"),
        ("kim", "Added kim as annotator"),
        ("kim", "With a password"),
    ]


def test_entries_outlive_the_project_document_and_account_that_they_name(cast, signed_in, root, news):
    signed_in(cast.bob).get(reverse("document", args=[cast.document.pk]))
    root.delete(reverse("api:project", args=[cast.project.pk]) + "?confirm=Falls")
    root.post(reverse("admin:annotator_user_delete", args=[cast.bob.pk]), {"post": "yes"})
    assert news() == [
        ("bob", "opened", ["case-1"], ""),
        ("root", "deleted", ["case-1"], "With all annotations"),
        ("root", "deleted", [], "The project"),
        ("root", "deleted", [], "The user bob"),
    ]
    found = root.get(reverse("api:site-access-log"), {"project": "Falls", "user": "bob"}).json()["results"]
    assert [entry["documents"] for entry in found] == [["case-1"]]

    heir = Project.objects.create(pk=cast.project.pk, name="Another")
    assert root.get(reverse("api:access-log", args=[heir.pk])).json()["count"] == 0


def test_neither_the_code_nor_sql_can_change_or_delete_an_entry(cast):
    guard.install()
    guard.install()
    entry, before = AccessEntry.objects.get(), list(AccessEntry.objects.values())
    for attempt in (entry.delete, AccessEntry.objects.all().delete, lambda: AccessEntry.objects.update(detail="")):
        with pytest.raises(TypeError, match="only grows"):
            attempt()
    for sql in ("DELETE FROM annotator_accessentry", "UPDATE annotator_accessentry SET detail = ''"):
        with pytest.raises(DatabaseError, match="only grows"), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(sql)
    assert list(AccessEntry.objects.values()) == before


def test_a_manager_reads_only_their_own_projects_entries(cast, signed_in):
    other = projects.create_project(name="Other", manager=cast.outsider)
    access_log.record(Event.OPENED, project=other, documents=["secret"])
    Client().post(reverse("sign-in"), {"username": "ann", "password": PASSWORD})
    manager = signed_in(cast.manager)
    for route in ("access-log", "api:access-log", "api:access-log-file"):
        address = reverse(route, args=[cast.project.pk])
        whole, asked = (body_of(manager.get(address, query)) for query in ({}, {"project": "Other"}))
        assert "Made the project" in whole
        assert not any(word in whole + asked for word in ("secret", "With a password"))


@pytest.mark.parametrize(
    ("wanted", "details"),
    [
        ({"document": "a"}, ["both"]),
        ({"document": 'é"a'}, ["odd"]),
        ({"document": "A"}, ["capital"]),
        ({"user": "ann"}, ["both"]),
        ({"event": "sent", "since": "2020-02-29", "until": "2020-03-01"}, ["capital", "odd"]),
        ({"until": "2020-02-29"}, ["odd", "both"]),
    ],
)
def test_filters_match_exactly(cast, root, wanted, details):
    for detail, day, ids, fields in [
        ("both", 0, ["ab", "a"], {"event": "opened", "user_id": cast.ann.pk, "user_name": "her former name"}),
        ("odd", 1, ['é"a', "a%"], {"event": "sent"}),
        ("capital", 2, ["A", "ba"], {"event": "sent"}),
    ]:
        time = datetime(2020, 2, 28, 23, 59, 59, tzinfo=UTC) + timedelta(days=day)
        AccessEntry.objects.create(detail=detail, time=time, documents=AccessEntry.pack(ids), **fields)
    assert [entry["detail"] for entry in root.get(reverse("api:site-access-log"), wanted).json()["results"]] == details
    assert [entry.detail for entry in root.get(reverse("site-access-log"), wanted).context["page"]] == details


def test_a_faulty_filter_shows_its_fault_and_no_entries(cast, root):
    response = root.get(reverse("site-access-log"), {"since": "yesterday"})
    assert "Enter a valid date" in response.text
    assert not response.context["page"]


def test_the_file_has_a_row_for_each_document_and_no_formula(cast, signed_in, monkeypatch):
    monkeypatch.setattr("annotator.access_log.reading._BATCH", 1)
    with access_log.job_of(User.objects.create_user("=cmd")):
        access_log.record(Event.SENT, "a, b", project=cast.project, documents=["+1", "Fièvre"])
    manager = signed_in(cast.manager)
    address = manager.get(reverse("access-log", args=[cast.project.pk])).context["download"]
    rows = list(csv.DictReader(io.StringIO(manager.get(address).getvalue().decode("utf-8-sig"))))
    assert [(row["event"], row["user"], row["document"], row["detail"]) for row in rows[1:]] == [
        ("sent", "'=cmd", "'+1", "a, b"),
        ("sent", "'=cmd", "Fièvre", "a, b"),
        ("downloaded", "manager", "", "The access log"),
    ]
