"""Adding documents and annotations to a project, all or nothing."""

from django.db import IntegrityError, transaction

from annotator.accounts import people
from annotator.core.errors import ConflictError
from annotator.corpus import control_share, metadata, progress
from annotator.learning import proposals
from annotator.models import Annotation, Document, Project, User
from annotator.projects import projects
from annotator.transfer import import_summary
from annotator.transfer.bulk import PreparedRows
from annotator.transfer.import_plan import Inputs, Plan, make_plan
from annotator.workflow import adjudication
from inference import corpus
from inference.errors import InputError
from inference.formats.plumbing.report import ReadOptions

_BATCH = 500
_FAULTS_IN_A_MESSAGE = 20


class RefusedImportError(InputError):
    """The files have faults. The message has the first of them; `plan` and `details` have the rest."""

    def __init__(self, plan: Plan) -> None:
        faults = plan.import_report.faults
        more = [f"and {len(faults) - _FAULTS_IN_A_MESSAGE:,} more"] if len(faults) > _FAULTS_IN_A_MESSAGE else []
        first = [str(fault.without_flag()) for fault in faults[:_FAULTS_IN_A_MESSAGE]]
        super().__init__("\n".join(["Nothing was imported.", *first, *more]))
        self.plan = plan
        self.details = import_summary.summary(plan)


def import_corpus(
    *,
    project: Project,
    inputs: Inputs,
    options: ReadOptions | None = None,
    skip_invalid: bool = False,
    repeated_texts: str = "",
) -> Plan:
    """Import files and folders, and return what was done. An unsaved `project` is created, if the import succeeds."""
    plan = make_plan(project=project, inputs=inputs, options=options or ReadOptions(), repeated_texts=repeated_texts)
    carry_out(project=project, plan=plan, skip_invalid=skip_invalid)
    return plan


def carry_out(*, project: Project, plan: Plan, skip_invalid: bool) -> None:
    """One transaction, so that a killed process leaves nothing. All that can be is done before it begins."""
    if plan.import_report.faults and not (skip_invalid and (plan.additions or plan.known)):
        raise RefusedImportError(plan)
    for setting, column in plan.columns.items():
        setattr(project, setting, column)
    draws = control_share.draws(project)
    rows = (_row(project, document, plan.hashes[document.id], next(draws)) for document in plan.documents)
    documents = PreparedRows(Document, rows, late=["project_id"])
    no_document, nobody = Document(), User()
    annotations = PreparedRows(
        Annotation,
        (Annotation.from_labelling(no_document, nobody, labelling) for _, labelling in plan.labellings),
        late=["project_id", "document_id", "annotator_id"],
    )
    try:
        with transaction.atomic():
            if project.pk is None:
                project.pk = projects.create_project(name=project.name, times=_has_times(plan)).pk
            for setting, column in plan.columns.items():
                Project.objects.filter(pk=project.pk, **{setting: ""}).update(**{setting: column})
            metadata.add_columns(project, (document.meta for document in plan.documents))
            documents.insert((project.pk,) for _ in plan.documents)
            _insert_annotations(project, plan, annotations)
    except (IntegrityError, KeyError):
        raise ConflictError("The project changed during the import, so nothing was imported. Try again.") from None
    stored = Project.objects.get(pk=project.pk)
    if metadata.settings_of(stored) != metadata.settings_of(project):
        metadata.refresh(project=stored)
    if plan.labellings:
        from annotator.agreement import reports  # It brings numpy, which an import of bare texts can do without.

        adjudication.follow_all(project=stored)
        reports.prepare(stored)
    proposals.after_import(project=stored)


def _row(project: Project, document: corpus.Document, wording_hash: int, control_draw: int) -> Document:
    copied = metadata.copied_fields(project, document.meta)
    return Document(
        external_id=document.id,
        text=document.text,
        meta=document.meta,
        candidates=document.candidates,
        wording_hash=wording_hash,
        control_draw=control_draw,
        **copied,
    )


def _has_times(plan: Plan) -> bool:
    return any(labelling.annotation.has_times for _, labelling in plan.labellings)


def _insert_annotations(project: Project, plan: Plan, annotations: PreparedRows) -> None:
    accounts = people.accounts_named(labelling.annotator for _, labelling in plan.labellings)
    identifiers = list(dict.fromkeys(identifier for identifier, _ in plan.labellings))
    keys: dict[str, int] = {}
    for start in range(0, len(identifiers), _BATCH):
        batch = project.documents.filter(external_id__in=identifiers[start : start + _BATCH])
        keys.update(batch.values_list("external_id", "pk"))
    annotations.insert(
        (project.pk, keys[identifier], accounts[labelling.annotator].pk) for identifier, labelling in plan.labellings
    )
    ordered = sorted(keys.values())
    for start in range(0, len(ordered), 10 * _BATCH):
        progress.recount(Document.objects.filter(pk__in=ordered[start : start + 10 * _BATCH]))
