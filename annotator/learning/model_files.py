"""From a stored version to a model that can propose."""

import hashlib
from functools import lru_cache
from typing import TYPE_CHECKING

from annotator.learning import encodings
from annotator.models import ModelFile, TrainedModel
from inference.errors import InputError

if TYPE_CHECKING:
    from inference.learning.model import Model


def label(version: TrainedModel | None) -> str:
    """What to call a version in a sentence. None stands for the default model, here and in the other services."""
    return str(version) if version else "the default model"


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def load(version: TrainedModel | None) -> "Model":
    from inference.learning.encoder.runtime import Encoder
    from inference.learning.model import load_model

    Encoder.store = encodings.Store()
    try:
        return _parse(version.pk, version.digest) if version else load_model()
    except (InputError, OSError) as error:
        name = label(version).capitalize()
        raise InputError(f"{name} cannot be used: {str(error).rstrip('.')}.") from error


def read(version_id: int, digest: str) -> bytes:
    stored = ModelFile.objects.filter(version=version_id).first()
    if stored is None:
        raise InputError("its file has been removed")
    data = bytes(stored.data)
    if digest_of(data) != digest:
        raise InputError("its file is damaged: it is no longer what was stored")
    return data


@lru_cache(maxsize=8)
def _parse(version_id: int, digest: str) -> "Model":
    from inference.learning.model import Model

    return Model.from_bytes(read(version_id, digest))
