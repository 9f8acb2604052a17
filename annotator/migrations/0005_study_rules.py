"""What the study's rules need to know: why work was set aside, and what an adjudication compared."""

from typing import Any

from django.db import migrations, models
from django.db.models import Count, Exists, OuterRef


def fill_in(apps: Any, editor: Any) -> None:
    annotations, documents, jobs = (
        apps.get_model("annotator", name).objects.using(editor.connection.alias)
        for name in ("Annotation", "Document", "Job")
    )
    skipped = annotations.filter(status="skipped")
    skipped.update(skip_cause="skipped")
    skipped.filter(skip_reason__startswith="Taken back by ").update(skip_cause="taken-back")
    skipped.filter(skip_reason="Left the project.").update(skip_cause="left")
    jobs.filter(status="failed", message="Cancelled before it began.").update(cancelled=True)

    # An empty basis matches no work, so these adjudications start again from the work as it now stands.
    changed = annotations.filter(document=OuterRef("document"), kind="work", updated__gt=OuterRef("created"))
    annotations.filter(Exists(changed), kind="gold", status="draft").update(basis={})

    work = annotations.filter(kind="work").exclude(status="skipped")
    documents.filter(pk__in=work.values("document")).update(begun_as="both")
    documents.filter(pk__in=work.filter(layers="segments").values("document")).update(begun_as="segments")
    cuts = work.filter(status="submitted").values("document").alias(ways=Count("snapshot__segments", distinct=True))
    unsettled = documents.filter(begun_as="segments").exclude(annotations__kind="gold")
    unsettled.filter(pk__in=cuts.filter(ways=1).values("document")).update(cuts_agree=True)


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0004_proposing_ahead"),
    ]

    operations = [
        migrations.CreateModel(
            name="FormSubmission",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "location",
                    models.TextField(blank=True, help_text="Empty until the first request has been answered."),
                ),
                ("cookies", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="annotation",
            name="effort_without_snapshots",
        ),
        migrations.RemoveIndex(
            model_name="document",
            name="progress_without_text",
        ),
        migrations.AddField(
            model_name="annotation",
            name="basis",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="annotation",
            name="reopened",
            field=models.BooleanField(default=False, help_text="It has been submitted and then reopened."),
        ),
        migrations.AddField(
            model_name="annotation",
            name="skip_cause",
            field=models.CharField(
                blank=True,
                choices=[("skipped", "skipped"), ("taken-back", "taken back"), ("left", "left the project")],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="begun_as",
            field=models.CharField(
                blank=True, help_text="The layers of its first stage, once it has work.", max_length=10
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="cuts_agree",
            field=models.BooleanField(default=False, help_text="Its submitted cuts are alike, and not yet gold."),
        ),
        migrations.AddField(
            model_name="job",
            name="cancelled",
            field=models.BooleanField(default=False, help_text="A manager cancelled it. Its status is then `failed`."),
        ),
        migrations.AddField(
            model_name="project",
            name="model_pinned",
            field=models.BooleanField(default=False, help_text="After a rollback: new versions do not take over."),
        ),
        migrations.AddIndex(
            model_name="annotation",
            index=models.Index(
                fields=[
                    "project",
                    "annotator",
                    "kind",
                    "status",
                    "skip_cause",
                    "layers",
                    "assisted",
                    "active_seconds",
                    "edit_count",
                ],
                name="effort_without_snapshots",
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                fields=[
                    "project",
                    "id",
                    "taken",
                    "submitted",
                    "settled",
                    "has_gold",
                    "begun_as",
                    "cuts_agree",
                    "double_draw",
                    "uncertainty",
                ],
                name="progress_without_text",
            ),
        ),
        migrations.RunPython(fill_in),
    ]
