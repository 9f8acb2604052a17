"""A project's settings for times and patients. Existing projects have times off."""

from typing import Any

from django.db import migrations, models


def list_columns(apps: Any, editor: Any) -> None:
    for project in apps.get_model("annotator", "Project").objects.using(editor.connection.alias):
        metas = project.documents.order_by("pk").values_list("meta", flat=True).iterator()
        project.meta_columns = list(dict.fromkeys(column for meta in metas for column in meta if column))[:200]
        project.save(update_fields=["meta_columns"])


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0002_stable_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="document",
            name="date",
            field=models.CharField(blank=True, max_length=19),
        ),
        migrations.AddField(
            model_name="document",
            name="patient",
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AddField(
            model_name="project",
            name="date_column",
            field=models.CharField(
                blank=True,
                help_text="The metadata that holds a document's own date, from which “last Thursday” is counted.",
                max_length=255,
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="day_first",
            field=models.BooleanField(
                default=False, help_text="6/9 is then 6 September.", verbose_name="dates are day first"
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="meta_columns",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="project",
            name="patient_column",
            field=models.CharField(
                blank=True,
                help_text="Next document keeps a patient's notes together in date order, and each patient gets a page.",
                max_length=255,
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="shown_metadata",
            field=models.JSONField(
                blank=True,
                default=list,
                help_text="The columns that annotators see above the text.",
                verbose_name="metadata in the editor",
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="times",
            field=models.BooleanField(
                default=False,
                help_text="Segments get dates or distances from a central event, and each document a dated timeline. While this is off, times are hidden and none is deleted.",
                verbose_name="annotate times",
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["project", "patient", "date"], name="notes_of_a_patient"),
        ),
        migrations.RunPython(list_columns, migrations.RunPython.noop),
    ]
