"""The figures by which a corpus is described in print (thesis 6.1 to 6.3)."""

from collections import Counter
from typing import Any

from annotator import jobs
from annotator.corpus import finished_work
from annotator.models import Job, Project, User
from inference import corpus
from inference.errors import InputError

_NOTHING_TO_COUNT = "There is nothing to count yet. Submit some documents first, or import annotated ones."


def start(*, project: Project, user: User) -> Job:
    if not finished_work.documents(project).exists():
        raise InputError(_NOTHING_TO_COUNT)
    return jobs.start(project=project, user=user, title="Corpus statistics", function=describe)


def describe(job: Job) -> dict[str, Any]:
    ids = list(finished_work.documents(job.project).order_by("pk").values_list("pk", flat=True))
    totals: Counter[str] = Counter()
    for done, document in enumerate(finished_work.values(ids)):
        if done % 100 == 0:
            jobs.report(job, done=done, total=len(ids))
        totals.update(_count(document))
    if not totals["documents"]:
        raise InputError(_NOTHING_TO_COUNT)
    return {"message": _in_words(totals), "counts": dict(totals)}


def _count(document: corpus.Document) -> Counter[str]:
    """One annotation speaks for each layer: the gold, or else the submitted work that was begun first."""
    import numpy as np

    from inference.agreement.comparison import candidates_for
    from inference.agreement.items import LABELS, Measure, items_of
    from inference.learning.examples import references
    from inference.text.analysis import analyse

    cuts, orders = (references(document, layer) for layer in (corpus.Layers.SEGMENTS, corpus.Layers.ORDER))
    cut, candidates = (cuts or orders)[0], candidates_for(document.text, document.candidates)
    counts = Counter(documents=1, sentences=len(analyse(document.text).sentences), segments=len(cut.segments))
    measured = {Measure.BOUNDARY: cut}
    if orders:
        counts.update(graphs=1, nodes=len(orders[0].segments), edges=len(orders[0].edges))
        measured |= {Measure.ORDER: orders[0], Measure.CLAUSE: orders[0]}
    for measure, annotation in measured.items():
        # Agreement's items, so that these shares and the kappas count the same things.
        for items in items_of(measure, [annotation, annotation], candidates):
            for code, label in enumerate(LABELS[measure]):
                counts[f"{measure}_{label.replace(' ', '_')}"] += int(np.count_nonzero(items.labels[0] == code))
    return counts


def _in_words(totals: Counter[str]) -> str:
    def mean(name: str, over: str) -> str:
        return f"{totals[name] / totals[over]:,.1f}"

    def shares(measure: str) -> str:
        counts = {name.split("_", 1)[1]: count for name, count in totals.items() if name.startswith(f"{measure}_")}
        total = sum(counts.values())
        parts = (f"{count:,} {label.replace('_', ' ')} ({count / total:.1%})" for label, count in counts.items())
        return f"{total:,}, of which {', '.join(parts)}" if total else "none"

    lines = [
        f"Segmented documents: {totals['documents']:,}, with {mean('sentences', 'documents')} sentences and "
        f"{mean('segments', 'documents')} segments each, and {mean('sentences', 'segments')} sentences a segment.",
        f"Potential boundaries: {shares('boundary')}.",
    ]
    if totals["graphs"]:
        lines += [
            f"Ordered documents: {totals['graphs']:,}, with {mean('nodes', 'graphs')} nodes and "
            f"{mean('edges', 'graphs')} edges in each reduction.",
            f"Pairs of segments in the closures: {shares('order')}.",
            f"Pairs of clauses: {shares('clause')}.",
        ]
    return "\n".join([*lines, "Each document counts once: its gold, or else the submitted work that was begun first."])
