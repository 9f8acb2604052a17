"""Jobs and queued tasks held the paths of release 0.1.0's functions. Give them names that outlast a move."""

from typing import Any

from django.db import migrations, models

JOB_NAMES = {
    "annotator.services.agreement.count_ahead": "count-agreement",
    "annotator.services.corpus_figures.describe": "corpus-statistics",
    "annotator.services.exporting.export_job": "export",
    "annotator.services.proposals.propose_batch": "propose",
    "annotator.services.training.score_upload": "score-model",
    "annotator.services.training.train": "train",
    "annotator.services.uploads.import_job": "import",
    "annotator.services.uploads.preview_job": "preview-import",
}


def name_jobs(apps: Any, editor: Any) -> None:
    jobs = apps.get_model("annotator", "Job").objects.using(editor.connection.alias)
    for path, name in JOB_NAMES.items():
        jobs.filter(function=path).update(function=name)
    tasks = apps.get_model("django_tasks_database", "DBTaskResult").objects.using(editor.connection.alias)
    tasks.filter(task_path="annotator.services.jobs.run").update(task_path="annotator.tasks.run_job")


class Migration(migrations.Migration):
    dependencies = [("annotator", "0001_initial"), ("django_tasks_database", "0001_initial")]

    operations = [
        # The tables and columns stay as they are.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Parcel", "StoredFiles"),
                migrations.AlterModelTable("StoredFiles", "annotator_parcel"),
                migrations.RenameField("Chunk", "parcel", "stored"),
                migrations.AlterField(
                    "Chunk",
                    "stored",
                    models.ForeignKey(
                        "annotator.StoredFiles", models.CASCADE, related_name="chunks", db_column="parcel_id"
                    ),
                ),
                migrations.AlterField(
                    "Job", "function", models.CharField(max_length=200, help_text="Its name in jobs.registry.JOBS.")
                ),
            ]
        ),
        migrations.RunPython(name_jobs),
    ]
