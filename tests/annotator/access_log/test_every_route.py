"""Whatever gives document text, or a file, is logged. Each text is given words of its own, to see where they appear."""

import json
import re
from string import ascii_lowercase

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import reverse

from annotator import admin, jobs
from annotator.models import AccessEntry, Document, User
from annotator.transfer import uploads
from tests.annotator.route_rules import RULES
from tests.scene import body_of, make_scene, undone

BODY = {"id": "1", "version": 1, "operation": {"type": "chain", "segments": [0, 9]}, "seconds": 5, "reason": "Why."}
MARKED_WORD = re.compile(r"\bzq([a-z])q+\b")
EXPORT = {"format": "json", "work": "all"}
UPLOADED = "z"
# A walk that stopped noticing these would pass for the wrong reason.
KNOWN_TO_GIVE = {"documents", "document", "editor", "compare", "patient", "upload", "export", "download", "admin"}
KNOWN_TO_GIVE |= {
    f"api:{name}" for name in ("documents", "editor-text", "editor-review", "editor-drawing", "export", "job")
}


@pytest.fixture(scope="module")
def marked(django_db_setup, django_db_blocker):
    """The scene, and the document that each letter stands for."""
    with django_db_blocker.unblock(), transaction.atomic():
        scene = make_scene()
        owners = dict(zip(ascii_lowercase, scene.project.documents.order_by("pk"), strict=False))
        for letter, document in owners.items():
            text = re.sub(
                "[A-Za-z]{4,}", lambda word, letter=letter: f"zq{letter}".ljust(len(word[0]), "q"), document.text
            )
            Document.objects.filter(pk=document.pk).update(text=text)
        large, upload = (
            uploads.receive(project=scene.project, files=[SimpleUploadedFile(name, text)])
            for name, text in [("large.txt", b"He zqyq home."), ("new.txt", b"She zqzq home.")]
        )
        large.large = True
        scene.values["job_id"] = uploads.confirm(upload=large, user=scene.people["manager"], skip_invalid=False).pk
        jobs.run_queued()
        owners["y"] = scene.project.documents.latest("pk")
        uploads.preview(upload=upload, user=scene.people["manager"])
        scene.values["upload_id"] = upload.pk
        User.objects.filter(pk=scene.people["manager"].pk).update(is_staff=True, is_superuser=True)
        yield scene, {letter: document.external_id for letter, document in owners.items()}
        transaction.set_rollback(True)


def requests_by(name, scene):
    for route, address in scene.addresses():
        yield from ((route.name, method, address) for method in RULES[route.name])
    for model in admin.site._registry if name == "manager" else ():
        page = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield "admin", "GET", reverse(f"{page}_changelist")
        for row in model.objects.order_by("-pk")[:1]:
            yield from (("admin", "GET", reverse(f"{page}_{what}", args=[row.pk])) for what in ("change", "delete"))


def test_all_that_gives_text_or_a_file_is_logged_with_its_documents_and_without_text(marked, signed_in):
    scene, owners = marked
    faults, giving, before = [], set(), AccessEntry.objects.latest("pk").pk
    for name in ("manager", "ann"):
        user = scene.people[name]
        client = signed_in(user)
        cookies = client.cookies.copy()
        for route, method, address in requests_by(name, scene):
            as_json = {"data": BODY, "content_type": "application/json"}
            options = {} if method == "GET" else as_json if route.startswith("api:") else {"data": EXPORT}
            with undone():
                response = getattr(client, method.lower())(address, **options)
                letters = set(MARKED_WORD.findall(body_of(response)))
                entries = list(AccessEntry.objects.filter(pk__gt=before, user_id=user.pk))
            client.cookies.update(cookies)
            is_file = response.get("Content-Disposition", "").startswith("attachment")
            shown = {owners[letter] for letter in letters - {UPLOADED}}
            if letters or is_file:
                giving.add(route)
                if not entries or shown - {each for entry in entries for each in entry.document_ids}:
                    faults.append(f"{method} {route} gives {name} text or a file, and does not log it")
            if any(MARKED_WORD.search(json.dumps(vars(entry), default=str)) for entry in entries):
                faults.append(f"{method} {route} writes text into the log")
    assert sorted(set(faults)) == []
    assert KNOWN_TO_GIVE - giving == set()
