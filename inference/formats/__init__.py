"""Reading and writing corpora: corpus JSON and the outside formats, one module each."""

from inference.formats.reading import read_documents
from inference.formats.writing import write_corpus

__all__ = ["read_documents", "write_corpus"]
