"""The job that scores a project's chat server on the held-out documents, beside the project's models."""

from typing import Any

from django.db import transaction
from django.urls import reverse

from annotator import jobs
from annotator.chat import choices, servers
from annotator.chat.sending import Sender
from annotator.core.errors import ConflictError
from annotator.corpus import progress
from annotator.learning import model_files, promotion
from annotator.models import ChatRequest, Document, Job, Kind, Project, User
from annotator.workflow import policy
from annotator.workflow.locking import project_lock
from inference import corpus
from inference.chat.server import ChatError, UnavailableError
from inference.errors import InputError
from inference.graph.annotation import Annotation as Graph
from inference.graph.draft import Draft

Status, Task = ChatRequest.Status, ChatRequest.Task
FIGURES = ("corrections", "boundary_f", "pair_accuracy", "time_recall")


def start(*, project: Project, user: User) -> Job:
    with project_lock(project):
        policy.require(user, policy.Action.USE_CHAT_SERVER, project)
        choice = choices.of(project)
        if choice is None:
            raise ConflictError("Choose a chat server first.")
        if hindrance := choices.hindrance(choice):
            raise ConflictError(hindrance)
        if under_way := jobs.unfinished(project, score).first():
            raise ConflictError("It is being scored already.", details={"job": under_way.pk})
        return jobs.start(project=project, user=user, title=f"Score {choice.server}", function=score)


def latest(project: Project) -> dict[str, Any] | None:
    """The last comparison that was finished."""
    job = jobs.history(project, score).filter(status=Job.Status.DONE).order_by("-finished").first()
    return {**job.result["comparison"], "scored": job.finished} if job else None


def score(job: Job) -> dict[str, Any]:
    from inference.learning.examples import text_fingerprint

    project = job.project
    try:
        sender = Sender(project, for_proposals=False)
        newest = project.versions.filter(removed=False).order_by("number").last()
        models = promotion.usable(dict.fromkeys([None, project.active_model, newest]))
        seen = {text for model in models.values() for text in model.card["texts"]}
        held_out = [each for each in sender.split.held_out if text_fingerprint(each.text) not in seen]
        if not held_out:
            raise InputError(
                "There is no held-out document yet. One in four finished documents is held out, "
                "if no model was trained on it. Finish a few more, then score it"
            )
        answers = _answers(job, sender, held_out)
    except InputError as error:
        raise InputError(servers.as_sentence(error)) from None
    jobs.report(job, message="Scoring")
    documents = [each for each in held_out if each.id in answers]
    source, fallback = sender.server.source, models.get(project.active_model)
    rows = [_row(source, documents, {each.id: _proposing(answers[each.id], source, fallback) for each in documents})]
    for version, model in models.items():
        name = model_files.label(version)
        rows.append(_row(name[0].upper() + name[1:], documents, dict.fromkeys(answers, model)))
    comparison = {
        "documents": len(documents),
        "unanswered": len(held_out) - len(documents),
        **_beginnings(project, documents, source),
        "rows": rows,
    }
    figures = "; ".join(f"{row['name']}, {row['corrections']:.2f}" for row in rows)
    return {
        "message": f"Corrections a document, over {len(documents):,} held out: {figures}.",
        "link": {"label": "See the scores", "url": reverse("chat", args=[project.pk])},
        "comparison": comparison,
    }


def _answers(job: Job, sender: Sender, held_out: list[corpus.Document]) -> dict[str, Graph]:
    """By document id. Each is kept as it comes, so a job that is run again asks only for the rest."""
    answers: dict[str, Graph] = {}
    faults: list[str] = []
    key: dict[str, Any] = {"source": sender.server.source, "task": Task.SCORING}
    digest = sender.prompt_digest

    def keep(document: Document, **fields: Any) -> None:
        with transaction.atomic():
            progress.lock(same := Document.objects.filter(pk=document.pk))
            if same.exists():
                fields |= {"project": job.project, "job": job, "prompt_digest": digest, "attempts": 1}
                document.chat_requests.update_or_create(**key, defaults=fields)

    def answer(value: corpus.Document) -> None:
        for document in job.project.documents.filter(external_id=value.id):
            kept = document.chat_requests.filter(**key, status=Status.DONE, prompt_digest=digest).first()
            if kept and kept.snapshot:
                answers[value.id] = Draft.from_snapshot(document.text, kept.snapshot).annotation
                continue
            try:
                annotation, remarks = sender.ask(document)
            except UnavailableError:
                raise
            except ChatError as error:
                faults.append(servers.as_sentence(error))
                keep(document, status=Status.FAILED, message=faults[-1], snapshot=None)
            else:
                answers[value.id] = annotation
                keep(document, status=Status.DONE, message=" ".join(remarks), snapshot=Draft(annotation).to_snapshot())
        jobs.report(job, done=len(answers) + len(faults))

    jobs.report(job, done=0, total=len(held_out), message="Waiting for the server")
    sender.each(held_out, answer)
    if not answers:
        raise InputError(f"No held-out document got a usable answer. {' '.join(faults[-1:])}".strip())
    return answers


def _proposing(answer: Graph, source: str, fallback: Any) -> Any:
    from inference.proposing.imported import ImportedProposer

    return ImportedProposer(answer, source, fallback)


def _row(name: str, documents: list[corpus.Document], proposers: dict[str, Any]) -> dict[str, Any]:
    from inference.learning.evaluation import scoring

    counts = [scoring.count(each, scoring.attempt_of(proposers[each.id], each)) for each in documents]
    figures = scoring.figures(counts)
    return {
        "name": name,
        **{key: figures[key] for key in FIGURES},
        "interval": scoring.intervals(counts)["corrections"],
    }


def _beginnings(project: Project, documents: list[corpus.Document], source: str) -> dict[str, int]:
    """People keep much of what they are shown, so work that began from a proposer flatters it."""
    work = project.annotations.finished().filter(
        kind=Kind.WORK, assisted=True, document__external_id__in=[each.id for each in documents]
    )
    groups = {"began_from_it": work.filter(model_name=source), "began_from_others": work.exclude(model_name=source)}
    return {name: rows.values("document").distinct().count() for name, rows in groups.items()}
