"""The model file: a zip of numpy arrays and a JSON card. It holds data only, and every part is checked on reading."""

import io
import json
import math
import tokenize
import zipfile
import zlib
from typing import Any

import numpy as np

from inference.errors import InputError
from inference.learning.estimators.boosted_trees import LEAVES, SPLITS, BoostedTrees
from inference.learning.estimators.network import Network
from inference.learning.recipes import RECIPES
from inference.learning.scorer import Layer, Scorer
from inference.text.hashing import BUCKETS

FORMAT = "tdag-model"
# Features are hashed, so a change to any of them changes what the weights mean: that needs a new recipe name.
VERSION = 1
MAX_UNPACKED_BYTES = 128 * 1024**2
MAX_ROUNDS = 2_000
MAX_UNITS = 512
MAX_NAME_CHARACTERS = 100
_LARGEST_WEIGHT = 1e6
_NOT_A_MODEL = "this is not a TDAG model file, or it is damaged"
_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    tokenize.TokenError,
    EOFError,
    OSError,
    KeyError,
    ValueError,
    RuntimeError,
)

Card = dict[str, Any]


def pack(card: Card, segmenter: Scorer, orderer: Scorer) -> bytes:
    """The same model always gives the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        header = {"format": FORMAT, "version": VERSION, "card": card}
        archive.writestr(zipfile.ZipInfo("model.json"), json.dumps(header, indent=1), zipfile.ZIP_DEFLATED)
        for layer, scorer in (("segmenter", segmenter), ("orderer", orderer)):
            arrays = {
                **scorer.base_weights,
                "weights": scorer.weights,
                "familiarity": scorer.familiarity,
                **vars(scorer.trees),
                **vars(scorer.network),
            }
            for name, array in arrays.items():
                content = io.BytesIO()
                np.save(content, np.ascontiguousarray(array), allow_pickle=False)
                archive.writestr(zipfile.ZipInfo(f"{layer}.{name}.npy"), content.getvalue(), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def unpack(data: bytes) -> tuple[Card, Scorer, Scorer]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"the model file unpacks to more than {MAX_UNPACKED_BYTES // 1024**2} MB")
            card = _read_card(_read_member(archive, "model.json"))
            recipe = RECIPES[card["recipe"]]
            segmenter = _read_scorer(archive, "segmenter", recipe.segmenter)
            return card, segmenter, _read_scorer(archive, "orderer", recipe.orderer)
    except InputError:
        raise
    except _UNREADABLE:
        raise InputError(_NOT_A_MODEL) from None


def _read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(_NOT_A_MODEL)
    with archive.open(member) as content:
        # Asking for no more than the stated size keeps a false one from filling the memory.
        return content.read(member.file_size)


def _read_card(content: bytes) -> Card:
    header = json.loads(content)
    if not isinstance(header, dict) or header.get("format") != FORMAT or type(header.get("version")) is not int:
        raise InputError(_NOT_A_MODEL)
    if header["version"] > VERSION:
        raise InputError(f"the model file has version {header['version']}; upgrade TDAG Annotator to read it")
    card: Any = header.get("card")
    match card:
        case {"name": str(name), "recipe": str(recipe), "documents": int(), "texts": list(texts)} if (
            0 < len(name) <= MAX_NAME_CHARACTERS and name.isprintable() and all(type(text) is str for text in texts)
        ):
            if recipe not in RECIPES:
                raise InputError(f"the model's recipe, {recipe[:40]!r}, is unknown; upgrade TDAG Annotator to use it")
            if not isinstance(card.get("encoder", ""), str):
                raise InputError("the model file is damaged: its encoder has no proper name")
            # A card is shown and stored as strict JSON, which has no NaN and no half characters.
            json.dumps(card, allow_nan=False, ensure_ascii=False).encode()
            return dict(card)
    raise InputError("the model file is damaged: its card lacks a proper name, recipe, documents or texts")


def _read_scorer(archive: zipfile.ZipFile, name: str, layer: Layer) -> Scorer:
    base_weights = {cue: _read_array(archive, f"{name}.{cue}", "f", shape) for cue, shape in layer.base_weights.items()}
    weights = _read_array(archive, f"{name}.weights", "f", (BUCKETS, layer.outputs))
    leaves = _read_array(archive, f"{name}.leaves", "f", (None, layer.outputs, LEAVES))
    splits = (len(leaves), layer.outputs, SPLITS)
    columns = _read_array(archive, f"{name}.columns", "i", splits)
    if len(leaves) > MAX_ROUNDS or ((columns < 0) | (columns >= layer.columns)).any():
        raise InputError(f"the model file is damaged: the {name}'s trees do not fit its recipe")
    trees = BoostedTrees(columns, _read_array(archive, f"{name}.thresholds", "f", splits), leaves)
    hidden = _read_array(archive, f"{name}.hidden", "f", (layer.columns + 1, None))
    if hidden.shape[1] > MAX_UNITS:
        raise InputError(f"the model file is damaged: the {name}'s network does not fit its recipe")
    output = _read_array(archive, f"{name}.output", "f", (hidden.shape[1] + 1, layer.outputs))
    network = Network(_read_array(archive, f"{name}.standard", "f", (2, layer.columns)), hidden, output)
    return Scorer(base_weights, weights, trees, network, _read_array(archive, f"{name}.familiarity", "u", (BUCKETS, 1)))


def _read_array(archive: zipfile.ZipFile, name: str, kind: str, expected: tuple[int | None, ...]) -> np.ndarray:
    data = _read_member(archive, f"{name}.npy")
    content = io.BytesIO(data)
    np.lib.format.read_magic(content)
    shape, by_column, dtype = np.lib.format.read_array_header_1_0(content)
    fits = len(shape) == len(expected) and all(want in (None, size) for want, size in zip(expected, shape, strict=True))
    if not fits or by_column or dtype.kind != kind or math.prod(shape) * dtype.itemsize != len(data) - content.tell():
        raise InputError(f"the model file is damaged: {name} has the wrong shape or type")
    array = np.frombuffer(data, dtype, offset=content.tell()).reshape(shape)
    if not float(np.abs(array).max(initial=0)) <= _LARGEST_WEIGHT:
        raise InputError(f"the model file is damaged: {name} holds a number that is out of range")
    return array
