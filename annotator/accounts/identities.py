"""Which account belongs to whom at the single sign-on provider."""

from typing import Any

from django.conf import settings
from django.contrib.auth.backends import BaseBackend
from django.db import IntegrityError, transaction

from annotator import access_log
from annotator.access_log import Event
from annotator.accounts import passwords
from annotator.accounts.oidc import Person, provider
from annotator.core.errors import ConflictError
from annotator.models import Identity, User


class IdentityBackend(BaseBackend):
    """A session that began at the provider lasts only while its account is connected to it."""

    def get_user(self, user_id: Any) -> User | None:
        if not settings.TDAG_OIDC:
            return None
        return User.objects.filter(pk=user_id, is_active=True, identity__issuer=provider().issuer).first()


def owner_of(person: Person) -> User | None:
    return User.objects.filter(identity__issuer=provider().issuer, identity__subject=person.subject).first()


def of(user: User) -> Identity | None:
    return Identity.objects.at_provider().filter(user=user).first()


@transaction.atomic
def connect(*, user: User, person: Person) -> None:
    """Let `person` into the account, in place of whoever was connected to it."""
    known = {"issuer": provider().issuer, "subject": person.subject, "label": person.label}
    try:
        Identity.objects.update_or_create(user=user, defaults=known)
    except IntegrityError:
        raise ConflictError(f"“{person.label}” is connected to another account on this site already.") from None
    with access_log.arrival_of(user):
        access_log.record(Event.ACCOUNT_CHANGED, f"Connected {user} to “{person.label}” ({person.subject})")


@transaction.atomic
def hand_over(*, user: User, person: Person) -> None:
    """Make `person` the only way into the account, as a new password would: its sessions, tokens and links end."""
    connect(user=user, person=person)
    user.set_unusable_password()
    user.save(update_fields=["password"])
    passwords.revoke_secrets(user)


@transaction.atomic
def disconnect(identity: Identity) -> None:
    access_log.record(Event.ACCOUNT_CHANGED, f"Disconnected {identity.user} from “{identity.label}”")
    identity.delete()
