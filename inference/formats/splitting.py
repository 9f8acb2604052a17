"""Dividing a corpus into train, dev and test.

A document's part depends on nothing but its patient or its text, so it stays the same as the corpus grows.
"""

import hashlib
import re
import shutil
import zipfile
from collections.abc import Iterable
from typing import IO, NamedTuple, Self

from inference.errors import InputError
from inference.formats.plumbing.archives import new_zip


class Split(NamedTuple):
    """The share of each part, in percent."""

    train: int
    dev: int
    test: int

    @classmethod
    def parse(cls, written: str) -> Self:
        """
        >>> Split.parse("80/10/10"), Split.parse("90 0 10")
        (Split(train=80, dev=10, test=10), Split(train=90, dev=0, test=10))
        """
        shares = re.split(r"[\s%]*[/,:\s-][\s%]*", written.strip(" %"))
        if len(shares) == 3 and all(re.fullmatch("[0-9]{1,3}", share) for share in shares):
            split = cls(*map(int, shares))
            if sum(split) == 100:
                return split
        raise InputError("A split is three whole percentages, for train, dev and test, that add up to 100: 80/10/10.")

    def __str__(self) -> str:
        return f"{self.train}/{self.dev}/{self.test}"

    def part_of(self, patient: str, text_hash: int | None) -> str:
        """Test is drawn first, so it does not change with the shares of the other two.

        Without a patient, `text_hash` keeps the copies of a text together. A change here moves documents between parts.
        """
        key = f"patient {patient}" if patient else f"text {text_hash}"
        draw = int.from_bytes(hashlib.sha256(key.encode()).digest()[:8]) % 100
        return "test" if draw < self.test else "dev" if draw < self.test + self.dev else "train"


def write_parts(parts: Iterable[tuple[str, IO[bytes]]], stream: IO[bytes], suffix: str) -> None:
    """A zip with a file for each part. A part that is itself a zip becomes a folder, so that it can be imported."""
    with new_zip(stream) as archive:
        for name, part in parts:
            if suffix.endswith(".zip"):
                with zipfile.ZipFile(part) as inner:
                    for member in inner.namelist():
                        archive.writestr(f"{name}/{member}", inner.read(member))
            else:
                with archive.open(name + suffix, "w", force_zip64=True) as file:
                    shutil.copyfileobj(part, file)
