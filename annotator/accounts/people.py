"""Accounts, and the one-time links that open them without a mail server."""

import secrets
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from annotator import access_log
from annotator.access_log import Event
from annotator.accounts import tokens
from annotator.core import access
from annotator.core.errors import ConflictError
from annotator.models import Annotation, Identity, Link, Membership, Project, Role, User

Purpose = Link.Purpose
LIFETIMES = {
    Purpose.FIRST_ADMIN: timedelta(days=1),
    Purpose.PASSWORD: timedelta(days=1),
    Purpose.INVITATION: timedelta(days=7),
}


def accounts_named(names: Iterable[str]) -> dict[str, User]:
    """The accounts with these names. Those that are missing are made, unable to sign in."""
    wanted = set(names)
    missing = wanted - User.objects.in_bulk(wanted, field_name="username").keys()
    accounts = (User(username=name, password=make_password(None)) for name in sorted(missing))
    User.objects.bulk_create(accounts, ignore_conflicts=True)
    return User.objects.in_bulk(wanted, field_name="username")


def imported_accounts() -> QuerySet[User]:
    """Accounts that only label imported work: nobody has ever signed in to them."""
    return User.objects.filter(password__startswith=UNUSABLE_PASSWORD_PREFIX, last_login=None, is_active=True)


def able_to_sign_in() -> QuerySet[User]:
    """The same rule as `User.can_sign_in`."""
    has_way_in = Q(pk__in=Identity.objects.at_provider().values("user"))
    if settings.TDAG_PASSWORDS:
        has_way_in |= ~Q(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    return User.objects.filter(has_way_in, is_active=True)


def link_name() -> str:
    """What pages call the link that opens an account."""
    return "sign-in link" if settings.TDAG_OIDC else "password link"


def has_admin() -> bool:
    return able_to_sign_in().filter(is_superuser=True).exists()


@transaction.atomic
def is_only_admin(user: User) -> bool:
    """The admins stay locked until the caller's transaction ends, so that two cannot each shut the other out."""
    admins = able_to_sign_in().filter(is_superuser=True, is_staff=True).select_for_update(no_key=True).order_by("pk")
    return list(admins) == [user]


def first_admin_link() -> str | None:
    return None if has_admin() else _issue(Purpose.FIRST_ADMIN)[1]


@transaction.atomic
def invite(*, project: Project, role: Role, issuer: User) -> tuple[Link, str]:
    """A link for one person, and its path, which cannot be shown again."""
    access_log.record(Event.ROLE_CHANGED, f"Made an invitation for a new {role}", project=project)
    return _issue(Purpose.INVITATION, project=project, role=role, issuer=issuer)


def open_invitations(project: Project) -> QuerySet[Link]:
    return project.invitations.filter(expires__gt=timezone.now()).select_related("issuer").order_by("pk")


def withdraw(*, project: Project, link_id: int) -> None:
    if not project.invitations.filter(pk=link_id).delete()[0]:
        raise ConflictError("This invitation is not open. If it has been used, look for its holder among the members.")


@transaction.atomic
def password_link(*, user: User, issuer: User) -> tuple[Link, str]:
    if not can_reset_password(issuer=issuer, user=user):
        raise PermissionDenied(f"{user} has access that you do not manage, so a site admin must make this link.")
    if not user.is_active:
        raise ConflictError(f"{user}’s account is deactivated. A site admin must first make it active again.")
    Link.objects.filter(user=user).delete()
    access_log.record(Event.ACCOUNT_CHANGED, f"Made a link that opens the account of {user}")
    return _issue(Purpose.PASSWORD, user=user, issuer=issuer)


def can_reset_password(*, issuer: User, user: User) -> bool:
    return resettable_by(issuer).filter(pk=user.pk).exists()


def resettable_by(issuer: User) -> QuerySet[User]:
    """Whoever holds the link can enter the account, so it must open nothing that the issuer cannot see already."""
    if issuer.is_superuser:
        return User.objects.all()
    others = Project.objects.exclude(pk__in=issuer.memberships.filter(role=Role.MANAGER).values("project"))
    return User.objects.filter(
        ~Exists(Membership.objects.filter(user=OuterRef("pk"), project__in=others)),
        ~Exists(Annotation.objects.filter(annotator=OuterRef("pk"), project__in=others)),
        is_staff=False,
        is_superuser=False,
    )


def find_link(secret: str) -> Link | None:
    return link_with_digest(tokens.digest(secret))


def link_with_digest(digest: str) -> Link | None:
    """The link, if it is unused and unexpired and its issuer could still issue it."""
    link = Link.objects.filter(digest=digest, expires__gt=timezone.now()).first()
    if link is None or link.issuer is None:
        return None if has_admin() else link
    if link.user:
        allowed = can_reset_password(issuer=link.issuer, user=link.user)
    else:
        allowed = link.project is not None and access.has_role(link.issuer, link.project, Role.MANAGER)
    return link if allowed and link.issuer.is_active else None


@transaction.atomic
def redeem(*, link: Link, user: User) -> User:
    """Use the link up for `user`, who may be unsaved or carry a new password."""
    if not Link.objects.filter(pk=link.pk).delete()[0]:
        raise ConflictError("This link has just been used.")
    if link.purpose == Purpose.FIRST_ADMIN:
        user.is_staff = user.is_superuser = True
    try:
        user.save()
    except IntegrityError:
        raise ConflictError("Someone has just taken that name. Go back and choose another.") from None
    if link.purpose == Purpose.FIRST_ADMIN:
        access_log.record(Event.ROLE_CHANGED, f"{user} became the first site admin")
    return user


def _issue(purpose: Link.Purpose, **fields: Any) -> tuple[Link, str]:
    now, secret = timezone.now(), secrets.token_urlsafe(32)
    Link.objects.filter(expires__lte=now).delete()
    link = Link.objects.create(
        purpose=purpose, digest=tokens.digest(secret), expires=now + LIFETIMES[purpose], **fields
    )
    return link, reverse("link", args=[secret])
