"""A manager's choice of a chat server, and when texts may go to it."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotator.chat import servers
from annotator.core.errors import ConflictError
from annotator.learning import outside_proposals
from annotator.models import Annotation, ChatChoice, ChatRequest, ChatServer, Kind, Project, User
from annotator.workflow import policy
from annotator.workflow.locking import project_lock
from annotator.workflow.policy import Action

Status, Task = ChatRequest.Status, ChatRequest.Task
# After each job in a row that got no answer. When these run out, only a person starts it again.
PAUSES = tuple(timedelta(minutes=minutes) for minutes in (1, 5, 15, 60, 240))
CHANGED = "A site admin has changed the server's address or model. Nothing is sent until a manager chooses it again."
_NO_OUTAGE = {"outages": 0, "outage": "", "resume_at": None}


def of(project: Project) -> ChatChoice | None:
    return ChatChoice.objects.select_related("server", "chosen_by").filter(project=project).first()


def choose(*, project: Project, user: User, server_id: int, destination: str, scope: ChatChoice.Scope) -> None:
    """`destination` is the server's as the notice showed it."""
    with project_lock(project):
        policy.require(user, Action.USE_CHAT_SERVER, project)
        server = ChatServer.objects.filter(pk=server_id).first()
        if server is None:
            raise ConflictError("This site has no such chat server.")
        if server.destination != destination:
            raise ConflictError("The server's address or model is not the one in the notice. Read the notice again.")
        agreed = {"server": server, "destination": destination, "chosen": timezone.now(), "chosen_by": user}
        ChatChoice.objects.update_or_create(project=project, defaults={"scope": scope, **agreed, **_NO_OUTAGE})


def stop(*, project: Project, user: User) -> None:
    """No further request is made. The proposals that came stay."""
    with project_lock(project):
        policy.require(user, Action.USE_CHAT_SERVER, project)
        ChatChoice.objects.filter(project=project).delete()


def try_again(*, project: Project, user: User) -> None:
    """End a pause, and give the documents that failed their attempts back."""
    with project_lock(project):
        policy.require(user, Action.USE_CHAT_SERVER, project)
        ChatChoice.objects.filter(project=project).update(**_NO_OUTAGE)
        proposing(project).filter(status__in=[Status.FAILED, Status.WAITING]).update(status=Status.WAITING, attempts=0)


def discard(*, project: Project, user: User) -> int:
    """Delete every chat server's proposals that no work began from. One that is still chosen is asked anew."""
    with project_lock(project):
        policy.require(user, Action.USE_CHAT_SERVER, project)
        count = sum(outside_proposals.withdraw(project=project, source=source) for source in sources(project))
        kept = Annotation.objects.filter(
            document=OuterRef("document"), kind=Kind.PROPOSAL, model_name=OuterRef("source")
        )
        proposing(project).filter(status__in=[Status.DONE, Status.SKIPPED]).exclude(Exists(kept)).delete()
    return count


def proposing(project: Project) -> QuerySet[ChatRequest]:
    return project.chat_requests.exclude(task=Task.SCORING)


def sources(project: Project) -> list[str]:
    """The names under which chat servers have proposed in this project."""
    return list(proposing(project).filter(status=Status.DONE).values_list("source", flat=True).distinct())


def hindrance(choice: ChatChoice) -> str:
    """Why nothing at all may be sent; empty if something may."""
    if choice.destination != choice.server.destination:
        return CHANGED
    return servers.NOT_SET_UP if servers.key_state(choice.server) is None else ""


def has_given_up(choice: ChatChoice) -> bool:
    return choice.outages > len(PAUSES)


def is_paused(choice: ChatChoice) -> bool:
    return has_given_up(choice) or bool(choice.resume_at and choice.resume_at > timezone.now())


def record_outage(*, project: Project, reason: str) -> None:
    with project_lock(project):
        for choice in ChatChoice.objects.filter(project=project):
            resume_at = timezone.now() + PAUSES[choice.outages] if choice.outages < len(PAUSES) else None
            same = ChatChoice.objects.filter(pk=choice.pk)
            same.update(outages=choice.outages + 1, outage=reason, resume_at=resume_at)


def record_answer(*, project: Project) -> None:
    ChatChoice.objects.filter(project=project, outages__gt=0).update(**_NO_OUTAGE)
