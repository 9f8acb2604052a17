"""Practice documents, the cache of scores, and whether chance decided that work had a proposal."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0007_chat_servers"),
    ]

    operations = [
        migrations.AddField(
            model_name="annotation",
            name="randomised",
            field=models.BooleanField(blank=True, help_text="The control share’s draw decided `assisted`.", null=True),
        ),
        migrations.AlterField(
            model_name="annotation",
            name="kind",
            field=models.CharField(
                choices=[("work", "Work"), ("gold", "Gold"), ("proposal", "Proposal"), ("practice", "Practice")],
                default="work",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="PracticeDocument",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="practice",
                        serialize=False,
                        to="annotator.document",
                    ),
                ),
                ("marked", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="practice_documents",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ScoreCounts",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("subject", models.CharField(max_length=50)),
                ("state", models.CharField(max_length=64)),
                ("counts", models.JSONField(blank=True, null=True)),
                ("left_out", models.TextField(blank=True, help_text="Why there are no counts.")),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.document",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("document", "subject"), name="one_score_per_subject")],
            },
        ),
    ]
