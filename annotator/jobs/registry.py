"""The jobs that the site can run, by the names under which they are stored.

A job that was queued by one release may be run by the next. So a function may move, but its name here never changes,
and it goes on taking the arguments that it was queued with.
"""

from collections.abc import Callable
from typing import Any

from django.utils.module_loading import import_string

from inference.errors import InputError

Work = Callable[..., dict[str, Any]]

# Paths, so that a feature is imported only when one of its jobs runs.
JOBS = {
    "ask-chat-server": "annotator.chat.proposing.propose",
    "corpus-statistics": "annotator.corpus.statistics.describe",
    "count-agreement": "annotator.agreement.reports.count_ahead",
    "export": "annotator.transfer.exporting.export_job",
    "import": "annotator.transfer.uploads.import_job",
    "preview-import": "annotator.transfer.uploads.preview_job",
    "propose": "annotator.learning.proposals.propose_batch",
    "read-metadata": "annotator.corpus.metadata.refresh_job",
    "score-against-gold": "annotator.scoring.gold.count_ahead",
    "score-chat-server": "annotator.chat.scoring.score",
    "score-control-share": "annotator.scoring.control.count_ahead",
    "score-model": "annotator.learning.training.score_upload",
    "train": "annotator.learning.training.train",
}
# These mostly wait for another server. Each gets a thread of its own, so that no import or export queues behind it.
IN_THREADS = ("ask-chat-server", "score-chat-server")


def name_of(function: Work) -> str:
    path = f"{function.__module__}.{function.__qualname__}"
    for name, listed in JOBS.items():
        if listed == path:
            return name
    raise LookupError(f"{path} needs a name in {__name__}.JOBS before it can be queued")


def function_named(name: str) -> Work:
    if name not in JOBS:
        raise InputError(f"This worker does not know the job “{name}”. Upgrade it, then run the job again.")
    return import_string(JOBS[name])
