"""Temporal segments and precedence graphs: read a corpus, annotate a text, compare annotations.

The names in `__all__` are the public library. Each is imported on first use, so `import inference` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inference.agreement import compare
    from inference.chat.proposer import ChatProposer
    from inference.chat.server import ChatServer
    from inference.corpus import Document, Labelling, Status
    from inference.decoding import decode
    from inference.errors import InputError
    from inference.formats import read_documents, write_corpus
    from inference.formats.drawing import draw
    from inference.formats.timeline_figure import draw_timeline
    from inference.graph.annotation import Annotation
    from inference.graph.timeline import timeline
    from inference.graph.times import parse_time
    from inference.learning.evaluation.predictions import evaluate
    from inference.learning.model import load_model
    from inference.proposing.proposer import Proposer

_MODULES = {
    "Annotation": "graph.annotation",
    "ChatProposer": "chat.proposer",
    "ChatServer": "chat.server",
    "Document": "corpus",
    "InputError": "errors",
    "Labelling": "corpus",
    "Proposer": "proposing.proposer",
    "Status": "corpus",
    "compare": "agreement",
    "decode": "decoding",
    "draw": "formats.drawing",
    "draw_timeline": "formats.timeline_figure",
    "evaluate": "learning.evaluation.predictions",
    "load_model": "learning.model",
    "parse_time": "graph.times",
    "read_documents": "formats",
    "timeline": "graph.timeline",
    "write_corpus": "formats",
}
__all__ = [
    "Annotation",
    "ChatProposer",
    "ChatServer",
    "Document",
    "InputError",
    "Labelling",
    "Proposer",
    "Status",
    "compare",
    "decode",
    "draw",
    "draw_timeline",
    "evaluate",
    "load_model",
    "parse_time",
    "read_documents",
    "timeline",
    "write_corpus",
]

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'inference' has no attribute {name!r}")
        return getattr(import_module(f"inference.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
