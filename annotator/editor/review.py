"""The questions that the editor's review asks: a proposer's doubts or, in an adjudication, the annotators' differences.

The browser fetches them apart from edits, so that no ordinary edit waits for a model.
"""

from typing import TYPE_CHECKING, Any

from annotator.editor import rules, times
from annotator.learning import outside_proposals, proposals, proposers
from annotator.models import Annotation, Kind
from annotator.workflow import adjudication, basis
from inference.corpus import Layers
from inference.errors import InputError
from inference.graph.questions import Review

if TYPE_CHECKING:
    from inference.proposing.proposer import Proposer

_OTHER_LANGUAGE = (
    "This text does not look like the English that the model was trained on. "
    "Its cuts and order are little more than guesses here, so check all of them."
)


def review_of(annotation: Annotation) -> dict[str, Any]:
    """The open questions, heaviest first, and what their reader should know about them."""
    review, remarks = Review([]), {"fault": "", "notice": "", "caveat": ""}
    if annotation.status == Annotation.Status.DRAFT:
        try:
            if annotation.kind == Kind.GOLD:
                review = adjudication.questions(annotation)
                remarks["notice"] = basis.notice(annotation)
                remarks["caveat"] = "Nothing was asked where the annotators agree, and they can all be wrong."
            elif proposer := _proposer(annotation):
                review = _doubts(annotation, proposer)
                remarks["notice"] = "" if proposer.knows_language(annotation.document.text) else _OTHER_LANGUAGE
                remarks["caveat"] = _caveat(proposer)
        except InputError as error:
            remarks["fault"] = str(error)
    ranked = sorted(review.questions, key=lambda question: -question.weight)
    # Not `asdict`, whose deep copies are a fifth of a review's time.
    questions = [vars(question) | {"choices": list(map(vars, question.choices))} for question in ranked]
    return {"version": annotation.version, "questions": questions, "more": review.more} | remarks


def source_of(annotation: Annotation) -> str:
    """What the editor calls the maker of the proposal; empty for work that has none. No model is loaded."""
    if annotation.kind == Kind.PROPOSAL or not rules.is_assisted(annotation):
        return ""
    imported = proposers.imported_proposal(annotation)
    if imported is None:
        return "the model"
    model_orders = imported.layers == Layers.SEGMENTS and annotation.layers != Layers.SEGMENTS
    return outside_proposals.source_name(imported) + " and the model" * model_orders


def _proposer(annotation: Annotation) -> "Proposer | None":
    if rules.is_assisted(annotation):
        return proposers.proposer_for(annotation)
    if annotation.document.gets_proposals:
        # If the work began blank because the model is damaged, this tells its author so.
        proposals.model_for(annotation.project, annotation.document)
    return None


def _doubts(annotation: Annotation, proposer: "Proposer") -> Review:
    from inference.review.doubts import find_doubts

    candidates = proposals.candidates_of(annotation.document)
    review = find_doubts(proposer, annotation.draft, candidates, Layers(annotation.layers))
    if review.more or not times.are_on(annotation):
        return review
    return review._replace(questions=[*review.questions, *times.doubts(annotation, proposer)])


def _caveat(proposer: "Proposer") -> str:
    """What a review that has ended cannot promise."""
    from inference.proposing.imported import ImportedProposer

    if not isinstance(proposer, ImportedProposer):
        return "The review asks only where the model is unsure. The model also makes mistakes that it is sure of."
    if proposer.second_opinion(Layers.SEGMENTS):
        return f"The review asks only where the model disagrees with {proposer.name}. Both can be wrong alike."
    return f"Nothing was compared: no model here can give a second opinion on the proposal of {proposer.name}."
