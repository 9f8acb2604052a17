"""Chat servers, a project's choice of one, and what each document was asked."""

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0006_known_texts"),
    ]

    operations = [
        migrations.CreateModel(
            name="ChatServer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        help_text="Managers and annotators see it. It cannot change.", max_length=40, unique=True
                    ),
                ),
                (
                    "address",
                    models.CharField(
                        help_text="With or without /v1. It is called from the worker's machine.", max_length=500
                    ),
                ),
                ("model", models.CharField(help_text="As the server calls it.", max_length=100)),
                (
                    "notice",
                    models.TextField(
                        blank=True,
                        help_text="Shown to a manager before choosing it: who runs it, and which texts may go there.",
                    ),
                ),
                (
                    "context_tokens",
                    models.PositiveIntegerField(
                        default=16384,
                        help_text="What the server allows for one prompt and its answer. A text that does not fit goes in windows.",
                        validators=[
                            django.core.validators.MinValueValidator(2048),
                            django.core.validators.MaxValueValidator(10000000),
                        ],
                        verbose_name="context (tokens)",
                    ),
                ),
                (
                    "answer_tokens",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="How much of that is kept for the answer; a quarter if left empty. A reasoning model needs more.",
                        null=True,
                        verbose_name="answer (tokens)",
                    ),
                ),
                (
                    "timeout",
                    models.PositiveIntegerField(
                        default=600,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                        verbose_name="timeout (seconds)",
                    ),
                ),
                (
                    "parallel",
                    models.PositiveSmallIntegerField(
                        default=1,
                        help_text="For each project.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(16),
                        ],
                        verbose_name="requests at once",
                    ),
                ),
                (
                    "test",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("waiting", "Waiting for a worker"),
                            ("running", "Under way"),
                            ("passed", "Passed"),
                            ("failed", "Failed"),
                        ],
                        editable=False,
                        max_length=10,
                    ),
                ),
                ("test_message", models.TextField(blank=True, editable=False)),
                (
                    "tested",
                    models.DateTimeField(editable=False, help_text="When the last test was asked for.", null=True),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="ChatKey",
            fields=[
                (
                    "server",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotator.chatserver",
                    ),
                ),
                ("value", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="ChatChoice",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotator.project",
                    ),
                ),
                ("destination", models.CharField(help_text="The server's, as the manager saw it.", max_length=16)),
                (
                    "scope",
                    models.CharField(
                        choices=[
                            ("ahead", "Propose for the documents that will be handed out soon"),
                            ("all", "Propose for every document that still needs annotators"),
                            ("scoring", "Only score it, on the held-out documents"),
                        ],
                        max_length=10,
                    ),
                ),
                ("chosen", models.DateTimeField()),
                (
                    "outages",
                    models.PositiveSmallIntegerField(default=0, help_text="Jobs in a row that failed with no answer."),
                ),
                ("outage", models.TextField(blank=True, help_text="Why the last of them did.")),
                ("resume_at", models.DateTimeField(blank=True, null=True)),
                (
                    "chosen_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "server",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="choices", to="annotator.chatserver"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ChatRequest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.CharField(max_length=150)),
                (
                    "task",
                    models.CharField(
                        choices=[
                            ("whole", "Proposal"),
                            ("order", "Order of the settled segments"),
                            ("scoring", "Scoring"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "To be tried again"),
                            ("sending", "Being asked"),
                            ("done", "Answered"),
                            ("failed", "Failed"),
                            ("skipped", "Not sent"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("message", models.TextField(blank=True)),
                ("snapshot", models.JSONField(blank=True, null=True)),
                ("prompt_digest", models.CharField(blank=True, max_length=64)),
                ("updated", models.DateTimeField(auto_now=True)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chat_requests",
                        to="annotator.document",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotator.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chat_requests",
                        to="annotator.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("document", "source", "task"), name="one_request_per_task")
                ],
            },
        ),
    ]
