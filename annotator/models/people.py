"""Accounts, and the secrets that stand in for a password."""

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models

from inference.limits import MAX_ANNOTATOR_CHARACTERS


class User(AbstractUser):
    """A person. Names are free text, because imported corpora bring their own."""

    username = models.CharField(
        "name",
        max_length=MAX_ANNOTATOR_CHARACTERS,
        unique=True,
        error_messages={"unique": "That name is taken."},
    )

    @classmethod
    def normalize_username(cls, username: str) -> str:
        """Django would store “m²” as “m2”, and the name as it was typed would then not sign in."""
        return username

    @property
    def can_sign_in(self) -> bool:
        has_password = settings.TDAG_PASSWORDS and self.has_usable_password()
        return self.is_active and (has_password or Identity.objects.at_provider().filter(user=self).exists())


class IdentityQuerySet(models.QuerySet["Identity"]):
    def at_provider(self) -> "IdentityQuerySet":
        """Those at the provider that the site uses now."""
        return self.filter(issuer=settings.TDAG_OIDC.issuer) if settings.TDAG_OIDC else self.none()


class Identity(models.Model):
    """Who an account's owner is at an OpenID Connect provider."""

    user = models.OneToOneField(User, models.CASCADE, related_name="identity")
    issuer = models.TextField()
    subject = models.CharField(max_length=255)
    label = models.CharField(max_length=255, help_text="What the provider called them when they were connected.")

    objects = IdentityQuerySet.as_manager()

    class Meta:
        verbose_name, verbose_name_plural = "single sign-on identity", "single sign-on identities"
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_per_identity")]

    def __str__(self) -> str:
        return self.label


class Token(models.Model):
    """A personal key to the API. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name


class Link(models.Model):
    """A link that works once, until it expires. Only the hash of its secret is kept."""

    class Purpose(models.TextChoices):
        FIRST_ADMIN = "first-admin"
        INVITATION = "invitation"
        PASSWORD = "password"

    purpose = models.CharField(max_length=20, choices=Purpose)
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()
    issuer = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    # Whose password it sets, or which project and role it invites to.
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    project = models.ForeignKey("Project", models.CASCADE, null=True, blank=True, related_name="invitations")
    role = models.CharField(max_length=20, blank=True)

    def __str__(self) -> str:
        return f"{self.get_purpose_display()} link"
