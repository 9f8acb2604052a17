"""Personal tokens for the API."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotator import access_log
from annotator.access_log import Event
from annotator.models import Token, User


def digest(secret: str) -> str:
    """A fast hash is enough: these secrets are 256 random bits, so they cannot be guessed."""
    return hashlib.sha256(secret.encode()).hexdigest()


@transaction.atomic
def create(*, user: User, name: str) -> tuple[Token, str]:
    """A new token and its secret, which cannot be shown again."""
    secret = "tdag_" + secrets.token_urlsafe(32)
    access_log.record(Event.ACCOUNT_CHANGED, f"Made an API token for {user}")
    return Token.objects.create(user=user, name=name, digest=digest(secret)), secret


@transaction.atomic
def revoke(*, user: User, token_id: int) -> None:
    get_object_or_404(user.tokens, pk=token_id).delete()
    access_log.record(Event.ACCOUNT_CHANGED, f"Revoked an API token of {user}")


def find(secret: str) -> Token | None:
    token = Token.objects.select_related("user").filter(digest=digest(secret), user__is_active=True).first()
    if token is None:
        return None
    # Noting every use would turn each read into a write.
    if token.last_used is None or timezone.now() - token.last_used > timedelta(hours=1):
        Token.objects.filter(pk=token.pk).update(last_used=timezone.now())
    return token
