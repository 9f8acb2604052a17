"""Who read, took or changed what."""

import json
from collections.abc import Iterable
from typing import Any, NoReturn

from django.db import models
from django.utils import timezone


def _refuse(*args: Any, **kwargs: Any) -> NoReturn:
    raise TypeError("The access log only grows.")


class _OnlyGrowing(models.QuerySet["AccessEntry"]):
    update = delete = _refuse


class AccessEntry(models.Model):
    """It has no foreign key, so that it outlives the account, project and documents that it names."""

    class Event(models.TextChoices):
        OPENED = "opened"
        LISTED = "listed"
        SEARCHED = "searched"
        EXPORTED = "exported"
        DOWNLOADED = "downloaded"
        DELETED = "deleted"
        SENT = "sent", "Sent to a chat server"
        ROLE_CHANGED = "role-changed", "Role changed"
        ACCOUNT_CHANGED = "account-changed", "Account changed"
        SIGNED_IN = "signed-in", "Signed in"
        SIGN_IN_REFUSED = "sign-in-refused", "Sign-in refused"
        SIGNED_OUT = "signed-out", "Signed out"
        BACKED_UP = "backed-up", "Backed up"
        RESTORED = "restored"

    class Channel(models.TextChoices):
        BROWSER = "browser"
        TOKEN = "token", "API token"
        JOB = "job"
        COMMAND = "command", "Command line"

    time = models.DateTimeField(default=timezone.now)
    event = models.CharField(max_length=20, choices=Event)
    user_id = models.BigIntegerField(null=True)
    user_name = models.TextField(blank=True, help_text="For a command, the operating system's account.")
    channel = models.CharField(max_length=10, choices=Channel)
    address = models.CharField(max_length=64, blank=True)
    project_id = models.BigIntegerField(null=True)
    project_name = models.TextField(blank=True)
    detail = models.TextField(blank=True)
    documents = models.TextField(default="[]", help_text="Their ids, as `pack` writes them.")

    objects = _OnlyGrowing.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["project_id", "id"], name="access_to_a_project"),
            models.Index(fields=["user_id", "time"], name="access_by_a_person"),
        ]

    def __str__(self) -> str:
        return f"{self.user_name} {self.event} at {self.time}"

    def save(self, **options: Any) -> None:
        options["force_insert"] = True
        super().save(**options)

    delete = _refuse

    @staticmethod
    def pack(document_ids: Iterable[str]) -> str:
        """A JSON list in which each id begins a line, so that a search for one finds no part of another."""
        return json.dumps(list(document_ids), indent=0, ensure_ascii=False)

    @property
    def document_ids(self) -> list[str]:
        return json.loads(self.documents)
