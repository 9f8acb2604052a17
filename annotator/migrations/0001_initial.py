import django.contrib.auth.models
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import annotator.models.documents


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("external_id", models.CharField(max_length=255, verbose_name="id")),
                ("double_draw", models.PositiveSmallIntegerField(default=annotator.models.documents.draw_percentile)),
                ("control_draw", models.PositiveSmallIntegerField(default=annotator.models.documents.draw_percentile)),
                ("uncertainty", models.FloatField(blank=True, null=True)),
                ("taken", models.PositiveIntegerField(default=0)),
                ("submitted", models.PositiveIntegerField(default=0)),
                ("settled", models.BooleanField(default=False)),
                ("has_gold", models.BooleanField(default=False)),
                ("candidates", models.JSONField(blank=True, null=True)),
                ("meta", models.JSONField(blank=True, default=dict)),
                ("text", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="TrainedModel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("source", models.CharField(choices=[("trained", "Trained"), ("uploaded", "Uploaded")], max_length=10)),
                (
                    "name",
                    models.CharField(
                        help_text="As its card and the annotations that began from it give it.", max_length=100
                    ),
                ),
                ("digest", models.CharField(help_text="SHA-256 of the file.", max_length=64)),
                ("size", models.PositiveIntegerField(help_text="Of the file, in bytes.")),
                (
                    "documents",
                    models.PositiveIntegerField(
                        blank=True, help_text="Project documents it was trained on.", null=True
                    ),
                ),
                (
                    "trial",
                    models.JSONField(
                        blank=True, help_text="Its scores beside those of the model then in use.", null=True
                    ),
                ),
                (
                    "curve",
                    models.JSONField(blank=True, default=list, help_text="Versions up to this one, scored on one set."),
                ),
                ("took_over", models.BooleanField(default=False)),
                ("removed", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["-number", "project_id"],
            },
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        error_messages={"unique": "A project with this name exists already."},
                        max_length=100,
                        unique=True,
                    ),
                ),
                ("description", models.TextField(blank=True)),
                ("guidelines", models.TextField(blank=True, help_text="Markdown.")),
                (
                    "annotators_per_document",
                    models.PositiveSmallIntegerField(
                        default=2,
                        help_text="Agreement needs two on at least some documents.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                    ),
                ),
                (
                    "double_share",
                    models.PositiveSmallIntegerField(
                        default=20,
                        help_text="With one annotator per document, this random share gets a second.",
                        validators=[django.core.validators.MaxValueValidator(100)],
                        verbose_name="share annotated twice (%)",
                    ),
                ),
                (
                    "protocol",
                    models.CharField(
                        choices=[
                            ("together", "Each annotator cuts and orders"),
                            ("segments-first", "Settle the segments first, then everyone orders the same ones"),
                        ],
                        default="together",
                        max_length=20,
                    ),
                ),
                (
                    "proposals",
                    models.CharField(
                        choices=[
                            ("on", "On: annotators correct the model's proposal"),
                            ("off", "Off: annotators start from the bare text"),
                            ("control", "On, but withheld on a random share of documents as a control"),
                        ],
                        default="on",
                        max_length=20,
                    ),
                ),
                (
                    "control_share",
                    models.PositiveSmallIntegerField(
                        default=20,
                        help_text="Where proposals are withheld as a control: on this share of documents, from all their annotators.",
                        validators=[django.core.validators.MaxValueValidator(100)],
                        verbose_name="control share (%)",
                    ),
                ),
                (
                    "queue_order",
                    models.CharField(
                        choices=[
                            ("imported", "In the order they were added"),
                            ("doubtful", "Those the model is least sure of first"),
                        ],
                        default="imported",
                        max_length=20,
                        verbose_name="hand out documents",
                    ),
                ),
                (
                    "retrain_every",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="Train a new model each time work is submitted on this many documents. 0 means never.",
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="SharedSecret",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="SignInAttempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name_digest", models.CharField(db_index=True, max_length=64)),
                ("address", models.CharField(db_index=True, max_length=64)),
                ("made", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "That name is taken."},
                        max_length=150,
                        unique=True,
                        verbose_name="name",
                    ),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="AgreementCounts",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotator.document",
                    ),
                ),
                ("state", models.CharField(max_length=64)),
                ("counts", models.TextField(help_text="JSON.")),
            ],
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="cached_proposal",
                        serialize=False,
                        to="annotator.document",
                    ),
                ),
                ("model_name", models.CharField(max_length=255)),
                ("snapshot", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.TextField()),
                (
                    "function",
                    models.CharField(help_text="Dotted path of the function that does the work.", max_length=200),
                ),
                ("arguments", models.JSONField(default=dict)),
                (
                    "status",
                    models.CharField(
                        choices=[("queued", "Waiting"), ("running", "Running"), ("done", "Done"), ("failed", "Failed")],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                (
                    "background",
                    models.BooleanField(default=False, help_text="Waits for jobs that a person is waiting on."),
                ),
                ("attempt", models.PositiveIntegerField(default=1)),
                (
                    "worker",
                    models.CharField(blank=True, help_text="Host and process that took the job.", max_length=300),
                ),
                ("done", models.PositiveBigIntegerField(default=0)),
                ("total", models.PositiveBigIntegerField(blank=True, null=True)),
                ("message", models.TextField(blank=True)),
                ("result", models.JSONField(blank=True, default=dict)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("heartbeat", models.DateTimeField(blank=True, null=True)),
                ("finished", models.DateTimeField(blank=True, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="ModelFile",
            fields=[
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="file",
                        serialize=False,
                        to="annotator.trainedmodel",
                    ),
                ),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="trainedmodel",
            name="created_by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.CreateModel(
            name="Parcel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("upload", "Waits for a manager to confirm its import"),
                            ("download", "An export that a job has made"),
                        ],
                        max_length=10,
                    ),
                ),
                ("files", models.JSONField(default=list, help_text="The name and size of each.")),
                ("created", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("large", models.BooleanField(default=False, help_text="Read by a job, not while a request waits.")),
                ("options", models.JSONField(default=dict)),
                ("preview", models.JSONField(blank=True, null=True)),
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
            ],
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("data", models.BinaryField()),
                (
                    "parcel",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="chunks", to="annotator.parcel"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="trainedmodel",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="annotator.project"
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="active_model",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotator.trainedmodel",
            ),
        ),
        migrations.AddField(
            model_name="parcel",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotator.project"
            ),
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("annotator", "Annotator"), ("adjudicator", "Adjudicator"), ("manager", "Manager")],
                        default="annotator",
                        max_length=20,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="annotator.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("first-admin", "First Admin"),
                            ("invitation", "Invitation"),
                            ("password", "Password"),
                        ],
                        max_length=20,
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires", models.DateTimeField()),
                ("role", models.CharField(blank=True, max_length=20)),
                (
                    "issuer",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="annotator.project"
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="documents", to="annotator.project"
            ),
        ),
        migrations.CreateModel(
            name="Annotation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("work", "Work"), ("gold", "Gold"), ("proposal", "Proposal")],
                        default="work",
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("assigned", "Assigned"),
                            ("draft", "Draft"),
                            ("submitted", "Submitted"),
                            ("skipped", "Skipped"),
                        ],
                        default="assigned",
                        max_length=10,
                    ),
                ),
                (
                    "layers",
                    models.CharField(
                        choices=[("both", "both"), ("segments", "segments"), ("order", "order")],
                        default="both",
                        max_length=10,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=0)),
                ("active_seconds", models.FloatField(default=0)),
                ("edit_count", models.PositiveIntegerField(default=0)),
                ("assisted", models.BooleanField(blank=True, null=True)),
                ("model_name", models.TextField(blank=True)),
                ("proposal", models.TextField(blank=True)),
                ("skip_reason", models.TextField(blank=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated", models.DateTimeField(default=django.utils.timezone.now)),
                ("submitted_at", models.DateTimeField(blank=True, null=True)),
                ("snapshot", models.JSONField(blank=True, null=True)),
                (
                    "annotator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="annotations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="annotations", to="annotator.document"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="annotations", to="annotator.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Split",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.CharField(max_length=64)),
                ("held_out", models.BooleanField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotator.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("last_used", models.DateTimeField(blank=True, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Edit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(blank=True, max_length=64)),
                ("version", models.PositiveIntegerField()),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("undo_to", models.PositiveIntegerField(blank=True, null=True)),
                ("redo_to", models.PositiveIntegerField(blank=True, null=True)),
                ("operation", models.JSONField()),
                ("snapshot", models.JSONField()),
                (
                    "annotation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="edits",
                        to="annotator.annotation",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("annotation", "key"), name="each_edit_once"),
                    models.UniqueConstraint(fields=("annotation", "version"), name="one_edit_per_version"),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="trainedmodel",
            constraint=models.UniqueConstraint(fields=("project", "number"), name="one_model_per_number"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("project", "user"), name="one_role_per_project"),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                fields=["project", "id", "taken", "submitted", "settled", "has_gold", "double_draw", "uncertainty"],
                name="progress_without_text",
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(fields=("project", "external_id"), name="one_id_per_project"),
        ),
        migrations.AddIndex(
            model_name="annotation",
            index=models.Index(
                fields=["project", "annotator", "kind", "status", "layers", "assisted", "active_seconds", "edit_count"],
                name="effort_without_snapshots",
            ),
        ),
        migrations.AddIndex(
            model_name="annotation",
            index=models.Index(fields=["project", "status", "kind"], name="unfinished_or_skipped"),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.UniqueConstraint(
                fields=("document", "annotator", "layers", "kind"), name="one_annotation_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "gold")), fields=("document", "layers"), name="one_gold"
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("snapshot__isnull", False), ("status__in", ["assigned", "skipped"]), _connector="OR"
                ),
                name="begun_work_has_a_snapshot",
            ),
        ),
        migrations.AddConstraint(
            model_name="split",
            constraint=models.UniqueConstraint(fields=("project", "fingerprint"), name="one_side_per_text"),
        ),
    ]
