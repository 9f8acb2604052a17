"""A project's gold and submitted work, as the library's values."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.db.models import Q, QuerySet

from annotator.models import Annotation, Document, Project
from inference import corpus

_BATCH = 200


def documents(project: Project) -> QuerySet[Document]:
    return project.documents.filter(Q(submitted__gt=0) | Q(settled=True) | Q(has_gold=True))


def values(ids: Sequence[int]) -> Iterator[corpus.Document]:
    """Those of the documents that have such work. In short reads, so that memory stays flat."""
    finished = Annotation.objects.finished().select_related("document", "annotator").order_by("document", "pk")
    for start in range(0, len(ids), _BATCH):
        by_document: defaultdict[Document, list[corpus.Labelling]] = defaultdict(list)
        for annotation in finished.filter(document__in=ids[start : start + _BATCH]):
            by_document[annotation.document].append(annotation.to_labelling())
        yield from (document.to_value(labellings) for document, labellings in by_document.items())
