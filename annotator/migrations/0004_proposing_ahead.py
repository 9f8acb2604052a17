"""What the worker keeps as it proposes ahead of the queue."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0003_times_and_patients"),
    ]

    operations = [
        migrations.CreateModel(
            name="ProposalClaim",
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
                ("made", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="ProposedOrder",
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
                ("model_name", models.CharField(max_length=255)),
                ("snapshot", models.JSONField()),
            ],
        ),
    ]
