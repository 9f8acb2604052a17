"""The questions that the editor's review asks: the model's doubts or, in an adjudication, the annotators' differences.

The browser fetches them apart from edits, so that no edit waits for a model.
"""

from dataclasses import asdict
from typing import Any

from annotator.editor import rules
from annotator.learning import proposals
from annotator.models import Annotation, Kind
from annotator.workflow import adjudication, basis
from inference.corpus import Layers
from inference.errors import InputError
from inference.graph.questions import Question


def review_of(annotation: Annotation) -> dict[str, Any]:
    """The open questions, heaviest first. `fault` says why the model could not be asked."""
    questions: list[Question] = []
    fault = ""
    if annotation.status == Annotation.Status.DRAFT:
        try:
            questions = adjudication.questions(annotation) if annotation.kind == Kind.GOLD else _doubts(annotation)
        except InputError as error:
            fault = str(error)
    ranked = sorted(questions, key=lambda question: -question.weight)
    return {
        "version": annotation.version,
        "questions": [asdict(question) for question in ranked],
        "fault": fault,
        "notice": basis.notice(annotation) if annotation.kind == Kind.GOLD else "",
    }


def _doubts(annotation: Annotation) -> list[Question]:
    from inference.graph import doubts

    if not annotation.document.gets_proposals and not annotation.assisted:
        return []
    # Asked even of work that began blank, so that its author learns why it did.
    model = proposals.model_for(annotation.project, annotation.document)
    if not rules.is_assisted(annotation):
        return []
    draft, text = annotation.draft, annotation.document.text
    questions = []
    if annotation.layers != Layers.ORDER:
        offsets = proposals.candidates_of(annotation.document)
        probabilities = model.cut_probabilities(text, offsets)
        questions += doubts.boundary_doubts(draft, dict(zip(offsets, probabilities.tolist(), strict=True)))
    if annotation.layers != Layers.SEGMENTS:
        questions += doubts.pair_doubts(draft, model.pair_probabilities(draft.annotation))
    return questions
