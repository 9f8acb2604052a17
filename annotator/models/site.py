"""What all the processes of one site must share."""

from django.db import models


class SharedSecret(models.Model):
    """The one key that signs sessions, for machines that have only PostgreSQL in common."""

    value = models.TextField()

    def __str__(self) -> str:
        return "shared secret"


class SignInAttempt(models.Model):
    """A recent sign-in that has not succeeded."""

    name_digest = models.CharField(max_length=64, db_index=True)  # People type passwords into the name box.
    address = models.CharField(max_length=64, db_index=True)
    made = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"sign-in from {self.address}"


class FormSubmission(models.Model):
    """A form that has just been sent, and the redirect that it got, which a repeat of it gets too."""

    digest = models.CharField(max_length=64, unique=True)
    location = models.TextField(blank=True, help_text="Empty until the first request has been answered.")
    cookies = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"form sent at {self.created}"
