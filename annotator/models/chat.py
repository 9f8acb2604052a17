"""Chat servers, a project's choice of one, and what each document was asked."""

import hashlib

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from inference.chat.server import CONTEXT_TOKENS, FEWEST_CONTEXT_TOKENS, TIMEOUT_SECONDS, is_local


class ChatServer(models.Model):
    class Test(models.TextChoices):
        WAITING = "waiting", "Waiting for a worker"
        RUNNING = "running", "Under way"
        PASSED = "passed"
        FAILED = "failed"

    name = models.CharField(max_length=40, unique=True, help_text="Managers and annotators see it. It cannot change.")
    address = models.CharField(max_length=500, help_text="With or without /v1. It is called from the worker's machine.")
    model = models.CharField(max_length=100, help_text="As the server calls it.")
    notice = models.TextField(
        blank=True, help_text="Shown to a manager before choosing it: who runs it, and which texts may go there."
    )
    context_tokens = models.PositiveIntegerField(
        "context (tokens)",
        default=CONTEXT_TOKENS,
        validators=[MinValueValidator(FEWEST_CONTEXT_TOKENS), MaxValueValidator(10_000_000)],
        help_text="What the server allows for one prompt and its answer. A text that does not fit goes in windows.",
    )
    answer_tokens = models.PositiveIntegerField(
        "answer (tokens)",
        null=True,
        blank=True,
        help_text="How much of that is kept for the answer; a quarter if left empty. A reasoning model needs more.",
    )
    timeout = models.PositiveIntegerField(
        "timeout (seconds)", default=TIMEOUT_SECONDS, validators=[MinValueValidator(1), MaxValueValidator(86_400)]
    )
    parallel = models.PositiveSmallIntegerField(
        "requests at once",
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(16)],
        help_text="For each project.",
    )
    test = models.CharField(max_length=10, choices=Test, blank=True, editable=False)
    test_message = models.TextField(blank=True, editable=False)
    tested = models.DateTimeField(null=True, editable=False, help_text="When the last test was asked for.")

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def source(self) -> str:
        """What its proposals are stored under, and the editor calls them."""
        return f"{self.model} via {self.name}"

    @property
    def destination(self) -> str:
        """Stands for where texts go. Behind a gateway, that depends on the model too."""
        return hashlib.sha256(f"{self.address} {self.model}".encode()).hexdigest()[:16]

    @property
    def is_local(self) -> bool:
        return is_local(self.address)

    @property
    def is_encrypted(self) -> bool:
        return self.address.lower().startswith("https:")


class ChatKey(models.Model):
    """Apart from its server, so that no page or backup has it. A server that wants no key has an empty one.

    Nothing is sent to a server without this row, so a restored copy of a site stays silent until an admin says so.
    """

    server = models.OneToOneField(ChatServer, models.CASCADE, primary_key=True, related_name="+")
    value = models.TextField(blank=True)

    def __str__(self) -> str:
        return "its key"


class ChatChoice(models.Model):
    """A manager's word that a project's texts may go to a server."""

    class Scope(models.TextChoices):
        AHEAD = "ahead", "Propose for the documents that will be handed out soon"
        ALL = "all", "Propose for every document that still needs annotators"
        SCORING = "scoring", "Only score it, on the held-out documents"

    project = models.OneToOneField("Project", models.CASCADE, primary_key=True, related_name="+")
    server = models.ForeignKey(ChatServer, models.CASCADE, related_name="choices")
    destination = models.CharField(max_length=16, help_text="The server's, as the manager saw it.")
    scope = models.CharField(max_length=10, choices=Scope)
    chosen = models.DateTimeField()
    chosen_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    outages = models.PositiveSmallIntegerField(default=0, help_text="Jobs in a row that failed with no answer.")
    outage = models.TextField(blank=True, help_text="Why the last of them did.")
    resume_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.project}'s use of {self.server}"


class ChatRequest(models.Model):
    """How far one document has come with one server's model."""

    class Task(models.TextChoices):
        WHOLE = "whole", "Proposal"
        ORDER = "order", "Order of the settled segments"
        SCORING = "scoring", "Scoring"

    class Status(models.TextChoices):
        WAITING = "waiting", "To be tried again"
        SENDING = "sending", "Being asked"
        DONE = "done", "Answered"
        FAILED = "failed", "Failed"
        SKIPPED = "skipped", "Not sent"

    project = models.ForeignKey("Project", models.CASCADE, related_name="chat_requests")
    document = models.ForeignKey("Document", models.CASCADE, related_name="chat_requests")
    source = models.CharField(max_length=150)
    task = models.CharField(max_length=10, choices=Task)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    message = models.TextField(blank=True)
    job = models.ForeignKey("Job", models.SET_NULL, null=True, blank=True, related_name="+")
    # A proposal is stored as an annotation. An answer for scoring is kept here, until the prompt changes.
    snapshot = models.JSONField(null=True, blank=True)
    prompt_digest = models.CharField(max_length=64, blank=True)
    updated = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "source", "task"], name="one_request_per_task")]

    def __str__(self) -> str:
        return f"request to {self.source}"
