"""Reading and writing corpora: corpus JSON and the outside formats, one module each."""

from inference.formats.corpus_json import write_corpus
from inference.formats.reading import read_documents

__all__ = ["read_documents", "write_corpus"]
