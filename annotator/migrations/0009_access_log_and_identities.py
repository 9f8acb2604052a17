"""The access log, and who each account is at the single sign-on provider."""

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0008_scoring"),
    ]

    operations = [
        migrations.CreateModel(
            name="AccessEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("time", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "event",
                    models.CharField(
                        choices=[
                            ("opened", "Opened"),
                            ("listed", "Listed"),
                            ("searched", "Searched"),
                            ("exported", "Exported"),
                            ("downloaded", "Downloaded"),
                            ("deleted", "Deleted"),
                            ("sent", "Sent to a chat server"),
                            ("role-changed", "Role changed"),
                            ("account-changed", "Account changed"),
                            ("signed-in", "Signed in"),
                            ("sign-in-refused", "Sign-in refused"),
                            ("signed-out", "Signed out"),
                            ("backed-up", "Backed up"),
                            ("restored", "Restored"),
                        ],
                        max_length=20,
                    ),
                ),
                ("user_id", models.BigIntegerField(null=True)),
                ("user_name", models.TextField(blank=True, help_text="For a command, the operating system's account.")),
                (
                    "channel",
                    models.CharField(
                        choices=[
                            ("browser", "Browser"),
                            ("token", "API token"),
                            ("job", "Job"),
                            ("command", "Command line"),
                        ],
                        max_length=10,
                    ),
                ),
                ("address", models.CharField(blank=True, max_length=64)),
                ("project_id", models.BigIntegerField(null=True)),
                ("project_name", models.TextField(blank=True)),
                ("detail", models.TextField(blank=True)),
                ("documents", models.TextField(default="[]", help_text="Their ids, as `pack` writes them.")),
            ],
            options={
                "indexes": [
                    models.Index(fields=["project_id", "id"], name="access_to_a_project"),
                    models.Index(fields=["user_id", "time"], name="access_by_a_person"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("issuer", models.TextField()),
                ("subject", models.CharField(max_length=255)),
                (
                    "label",
                    models.CharField(
                        help_text="What the provider called them when they were connected.", max_length=255
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identity",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "single sign-on identity",
                "verbose_name_plural": "single sign-on identities",
                "constraints": [models.UniqueConstraint(fields=("issuer", "subject"), name="one_account_per_identity")],
            },
        ),
    ]
