"""Who proposes for a piece of work: the proposal that came with its document, or else the project's model."""

from typing import TYPE_CHECKING

from annotator.learning import proposals
from annotator.learning.outside_proposals import newest_first, source_name
from annotator.models import Annotation
from inference.corpus import Layers
from inference.errors import InputError

if TYPE_CHECKING:
    from inference.proposing.proposer import Proposer


def proposer_for(work: Annotation) -> "Proposer":
    """Raises `InputError` if the work depends on a model that cannot be used."""
    from inference.proposing.imported import ImportedProposer
    from inference.proposing.proposer import cut_chances

    row = imported_proposal(work)
    if row is None:
        return proposals.model_for(work.project, work.document)
    given, name = row.graph, source_name(row)
    try:
        model = proposals.model_for(work.project, work.document)
    except InputError:
        return ImportedProposer(given, name)
    if name == model.name:
        # `tdag predict` made it, and the model's own probabilities say more than its result does. With
        # `--keep-segments`, though, the cuts are someone else's.
        chances = cut_chances(model, given.text, proposals.candidates_of(work.document))
        is_own = given.cuts == tuple(offset for offset, chance in chances.items() if chance > model.cut_threshold)
        return model if is_own else ImportedProposer(given.with_edges(()), name, model)
    # A model has no opinion worth asking about on a language that it does not know.
    return ImportedProposer(given, name, model if model.knows_language(given.text) or not given.edges else None)


def imported_proposal(work: Annotation) -> Annotation | None:
    """The one that the work began from. One that was imported later must not replace what a person has read."""
    # A source may have proposed twice: for the whole text, and then an order for its settled segments.
    for row in sorted(newest_first(work.document), key=lambda row: row.layers == Layers.ORDER != work.layers):
        # The model's name stands on work that began from its order for someone else's segments.
        gave_segments = row.layers == Layers.SEGMENTS and row.created <= work.created
        if not work.model_name or work.model_name == source_name(row) or gave_segments:
            return row
    return None
