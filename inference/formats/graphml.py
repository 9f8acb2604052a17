"""GraphML, for Gephi, yEd, igraph and networkx."""

from inference.corpus import Document, Labelling
from inference.formats.plumbing.markup import xml_file


def render(document: Document, labelling: Labelling, *, closure: bool = False) -> bytes:
    from networkx.readwrite.graphml import GraphMLWriter

    graph = labelling.annotation.to_networkx(closure=closure)
    graph.graph.update(document=document.id, annotator=labelling.annotator, status=labelling.status.value)
    return xml_file(GraphMLWriter(graph, named_key_ids=True).xml)
