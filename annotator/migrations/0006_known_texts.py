"""Give each document a hash of its wording, by which an import finds a text that the project has already."""

from typing import Any

from django.db import migrations, models

from inference.formats.plumbing.text_variants import wording_hash

BATCH = 500


def hash_texts(apps: Any, editor: Any) -> None:
    documents = apps.get_model("annotator", "Document").objects.using(editor.connection.alias).order_by("pk")
    last = 0
    while rows := list(documents.filter(pk__gt=last).values_list("pk", "text")[:BATCH]):
        with editor.connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE annotator_document SET wording_hash = %s WHERE id = %s",
                [(wording_hash(text), pk) for pk, text in rows],
            )
        last = rows[-1][0]


class Migration(migrations.Migration):
    dependencies = [("annotator", "0005_study_rules")]

    operations = [
        migrations.AddField("document", "wording_hash", models.BigIntegerField(blank=True, editable=False, null=True)),
        migrations.AddIndex("document", models.Index(fields=["project", "wording_hash"], name="known_texts")),
        migrations.RunPython(hash_texts, migrations.RunPython.noop),
    ]
