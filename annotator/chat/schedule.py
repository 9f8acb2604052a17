"""What the worker does for chat servers by itself. It goes by what the database holds, and is told of nothing."""

from annotator.chat import proposing, servers
from annotator.jobs import worker
from annotator.models import ChatChoice, ChatServer

RECHECK_SECONDS = 10


def start_due_jobs() -> None:
    for choice in ChatChoice.objects.exclude(scope=ChatChoice.Scope.SCORING).select_related("project"):
        proposing.start_if_due(project=choice.project)


def start_tests() -> None:
    for server_id in ChatServer.objects.filter(test=ChatServer.Test.WAITING).values_list("pk", flat=True):
        worker.in_thread(servers.run_test, server_id)
