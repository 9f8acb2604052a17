"""Running an encoder that comes with the package, offline and on one core, with ONNX Runtime."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np

from inference.errors import InputError
from inference.learning.encoder.inputs import TOKEN_WIDTH, order_columns, word_pieces
from inference.learning.features import segments
from inference.learning.scorer import SecondOpinion
from inference.text.analysis import AnalysedText, analyse

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import CompiledTokenizer

# A model file names its encoder, so a folder that was once released must stay here unchanged.
ENCODERS = Path(__file__).parents[2] / "data" / "encoders"
# About 8,000 words, or four seconds. Someone may be waiting, so a longer text does without the encoder.
MAX_CHARACTERS = 50_000


class Store(Protocol):
    """Somewhere to keep bytes for a while. It is told whose they are, so that it can forget them with their text."""

    def get(self, text: str, key: str) -> bytes | None: ...

    def set(self, text: str, key: str, value: bytes) -> object: ...


class Encoder:
    """Encoding a text is the slow step, and is done once. The heads then score any cuts of it in milliseconds."""

    # Where several processes share their encodings.
    store: Store | None = None

    def __init__(self, folder: Path) -> None:
        self.folder, self.name = folder, folder.name
        self._blend = json.loads((folder / "blend.json").read_text(encoding="utf-8"))
        self._session = cache(self._open)
        self.encode = lru_cache(maxsize=16)(self._stored_or_new)

    def reads(self, text: str) -> bool:
        return len(text) <= MAX_CHARACTERS and analyse(text).is_english

    def on_cuts(self, text: str, candidates: Sequence[int]) -> SecondOpinion:
        ranges = np.array(analyse(text).pieces(candidates), np.int64)
        junctions = self._run("cuts", tokens=self.encode(text).astype(np.float32), ranges=ranges)
        return self._opinion("cuts", np.logaddexp.reduce(junctions[:, 1:], axis=1, keepdims=True) - junctions[:, :1])

    def on_pairs(self, text: str, passage: AnalysedText, start: int, cuts: Sequence[int]) -> SecondOpinion:
        """For a passage that begins at `start` in `text`, with `cuts` counted from there."""
        whole = analyse(text)
        tokens = self.encode(text)[[whole.token_at(start + offset) for offset, _ in passage.spans]].astype(np.float32)
        own, pairs = order_columns(segments.extract(passage, cuts))
        square = self._run(
            "order", tokens=tokens, ranges=np.array(passage.pieces(cuts), np.int64), own=own, pairs=pairs
        )
        return self._opinion("order", square[np.triu_indices(len(own), 1)])

    def _opinion(self, head: str, log_odds: np.ndarray) -> SecondOpinion:
        weights = self._blend[head]
        return SecondOpinion(weights["encoder"] * log_odds, weights["recipe"])

    def _stored_or_new(self, text: str) -> np.ndarray:
        """A vector for each token."""
        analysed = analyse(text)
        key = f"{self.name}-{hashlib.sha256(text.encode(errors='surrogatepass')).hexdigest()}"
        if self.store is not None and (stored := self.store.get(text, key)):
            return np.frombuffer(stored, np.float16).reshape(-1, TOKEN_WIDTH)
        pieces = word_pieces(self._tokenizer, analysed)
        windows = [self._run("body", ids=ids, marks=marks)[1:-1] for ids, marks in pieces.windows()]
        tokens = np.concatenate(windows)[pieces.first].astype(np.float16)
        if self.store is not None:
            self.store.set(text, key, tokens.tobytes())
        return tokens

    @cached_property
    def _tokenizer(self) -> "CompiledTokenizer":
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(self.folder / "tokenizer.json")).compile()

    def _run(self, part: str, **inputs: np.ndarray) -> np.ndarray:
        return self._session(part).run(None, inputs)[0]

    def _open(self, part: str) -> "InferenceSession":
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # A server and a batch have a process for each core already.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        return onnxruntime.InferenceSession(self.folder / f"{part}.onnx", options, providers=["CPUExecutionProvider"])


def name_of(files: Mapping[str, bytes]) -> str:
    """An encoder's name follows from its files, so one name never stands for two sets of weights."""
    return f"minilm-{hashlib.sha256(b''.join(files[name] for name in sorted(files))).hexdigest()[:8]}"


@cache
def encoder_named(name: str) -> Encoder:
    # The name comes from a model file, so it is looked up, and never joined to a path.
    for settings in ENCODERS.glob("*/blend.json"):
        if settings.parent.name == name:
            return Encoder(settings.parent)
    raise InputError(f"the model's encoder, {name[:40]!r}, is unknown; upgrade TDAG Annotator to use it")
