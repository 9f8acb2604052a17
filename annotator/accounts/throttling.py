"""Slow down the guessing of passwords. Attempts are counted in the database, which all processes share."""

import hashlib
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils import timezone

from annotator import access_log
from annotator.access_log import Event
from annotator.core.addresses import address_of
from annotator.models import User
from annotator.models.site import SignInAttempt

WINDOW_MINUTES = 15
# The tightest limit is on the pair, so that one person's mistakes lock out neither colleagues nor the name's owner.
PER_NAME_AND_ADDRESS, PER_NAME, PER_ADDRESS = 5, 25, 100
PASSWORDS_OFF = "This site takes no passwords: everyone signs in through single sign-on."


class ThrottledBackend(ModelBackend):
    def get_user(self, user_id: Any) -> Any:
        """Turning passwords off ends the sessions that began with one."""
        return super().get_user(user_id) if settings.TDAG_PASSWORDS else None

    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **kwargs: Any
    ) -> Any:
        if not settings.TDAG_PASSWORDS:
            raise ValidationError(PASSWORDS_OFF, "passwords_off")
        if request is None or username is None:
            return super().authenticate(request, username, password, **kwargs)
        SignInAttempt.objects.filter(made__lt=timezone.now() - timedelta(minutes=WINDOW_MINUTES)).delete()
        # Written before the count, so that attempts made at the same moment see each other.
        attempt = SignInAttempt.objects.create(
            name_digest=_digest(username),
            address=address_of(request.META),
        )
        by_name = SignInAttempt.objects.filter(name_digest=attempt.name_digest)
        by_address = SignInAttempt.objects.filter(address=attempt.address)
        by_both = by_name & by_address
        if by_both.count() > PER_NAME_AND_ADDRESS or by_name.count() > PER_NAME or by_address.count() > PER_ADDRESS:
            attempt.delete()
            # The sign-in form shows this as its own error.
            raise ValidationError(f"Too many failed sign-ins. Try again in {WINDOW_MINUTES} minutes.", "throttled")
        user = super().authenticate(request, username, password, **kwargs)
        if user:
            by_both.delete()
        else:
            # A name that is nobody's is not logged: people type passwords into the name box.
            owner = User.objects.filter(username=username).first()
            reason = "Wrong password" if owner and owner.is_active else "No active account has that name"
            with access_log.arrival_of(owner):
                access_log.record(Event.SIGN_IN_REFUSED, reason)
        return user


def forget(username: str) -> None:
    """Failed guesses at an old password say nothing about the new one."""
    SignInAttempt.objects.filter(name_digest=_digest(username)).delete()


def _digest(username: str) -> str:
    return hashlib.sha256(f"{settings.SECRET_KEY}{username}".encode()).hexdigest()
