"""The files of an import, wherever they lie: on disk, in a folder, in a zip or in an upload."""

import codecs
import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePath, PurePosixPath
from typing import Self

from inference import limits
from inference.errors import InputError

_EXTENSION = re.compile(r"\.\d?[A-Za-z][A-Za-z\d]*")
_LITTER = {"__macosx", "thumbs.db", "desktop.ini", "icon\r"}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)


@dataclass(frozen=True, eq=False)
class Source:
    """A file. `name` is for messages; `path` is its place in its folder or zip, from which ids are made."""

    name: str
    path: PurePosixPath
    read: Callable[[], bytes]
    zipped: bool = False

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> Self:
        return cls(name, _portable(name), lambda: data)

    @classmethod
    def from_file(cls, file: Path, root: Path) -> Self:
        return cls(_printable(str(file)), _portable(str(file.relative_to(root))), partial(_read_file, file))

    @cached_property
    def suffix(self) -> str:
        """The extension, which “Dr. Lee's note” and “note.2020.01” lack."""
        return self.path.suffix.lower() if _EXTENSION.fullmatch(self.path.suffix) else ""

    @property
    def folder(self) -> str:
        """The name of the folder or zip that it is in, if that is known."""
        return PurePath(self.name).parent.name.removesuffix(".zip").strip(".")

    @cached_property
    def stem(self) -> str:
        """The path without its extension."""
        return str(self.path.with_suffix("") if self.suffix else self.path).strip()


@dataclass(frozen=True)
class Folder:
    """A folder that came as separate files, each named by its path."""

    name: str
    members: list[Source]


def with_folders(sources: list[Source]) -> list[Source | Folder]:
    """Gather the files whose paths begin with a folder, so that they are read as that folder would be on disk."""
    folders = defaultdict(list)
    for source in sorted(sources, key=lambda source: source.path):
        top, *inner = source.path.parts or ("",)
        if inner and not any(map(_is_litter, inner)):
            folders[top].append(replace(source, path=PurePosixPath(*inner)))
    loose = [source for source in sources if len(source.path.parts) < 2]
    return [*loose, *(Folder(name, members) for name, members in folders.items())]


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of the encoding that gave it."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), encoding
        except UnicodeError as error:
            raise InputError(f"it is not {encoding} text ({error})") from None
        except (LookupError, ValueError):
            raise InputError(f"{encoding!r} is not a known encoding; try utf-8, utf-16 or windows-1252") from None
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE):  # Beautiful Soup takes an empty result for a failure.
        return "", "utf-8"
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if decoded.unicode_markup is None or decoded.contains_replacement_characters:
        raise InputError("its encoding is not recognised; name the encoding, or save the file as UTF-8")
    return decoded.unicode_markup, decoded.original_encoding or "utf-8"


def folder_members(folder: Path) -> list[Source]:
    """Every file at any depth, in order of name."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}")

    members: list[Source] = []
    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not _is_litter(name))
        members.extend(Source.from_file(Path(parent, name), folder) for name in sorted(files) if not _is_litter(name))
        _check_count(len(members))
    return members


def open_zip(data: bytes) -> zipfile.ZipFile:
    """Open a zip, or an Office file, once its stated sizes are within the limits. `zipfile` holds it to them."""
    # Counted before the directory is parsed, because parsing is what costs the memory.
    _check_count(data.count(b"PK\x01\x02"))
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _ZIP_ERRORS:
        raise InputError("it is damaged, or not what its extension says") from None
    for member in archive.infolist():
        if member.flag_bits & 1:
            raise InputError("it is protected by a password; unpack it first")
        # The other methods are unpacked without regard to the stated size.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("it uses an unusual compression method; unpack it first")
    return archive


def unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def zip_members(archive: zipfile.ZipFile, name: str) -> list[Source]:
    """Every file, in the zip's order. Nothing is written to disk, so no path can lead anywhere."""
    members = [
        Source(f"{name}/{path}", path, partial(_read_member, archive, member), zipped=True)
        for member in archive.infolist()
        if (path := _portable(_member_name(member))).name
        and not member.filename.endswith(("/", "\\"))
        and not any(map(_is_litter, path.parts))
    ]
    # A zipped folder gives the same ids as the folder itself.
    if len({member.path.parts[0] for member in members}) == 1 and all(member.path.parent.name for member in members):
        return [replace(member, path=PurePosixPath(*member.path.parts[1:])) for member in members]
    return members


def _check_size(size: int) -> None:
    if size > limits.MAX_UPLOAD_BYTES:
        raise InputError(f"it is larger than the limit of {limits.MAX_UPLOAD_BYTES // 1024**2} MB; split it")


def _read_file(file: Path) -> bytes:
    try:
        _check_size(file.stat().st_size)
        with file.open("rb") as stream:
            # A pipe states no size.
            data = stream.read() if file.is_file() else stream.read(limits.MAX_UPLOAD_BYTES + 1)
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}") from None
    _check_size(len(data))
    return data


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without setting the flag that says so."""
    with suppress(UnicodeError):
        return member.filename if member.flag_bits & 0x800 else member.filename.encode("cp437").decode()
    return member.filename


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    _check_size(member.file_size)
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _ZIP_ERRORS:
        raise InputError("it is damaged inside the zip") from None


def _check_count(files: int) -> None:
    if files > limits.MAX_FILES:
        raise InputError(f"it holds more than the limit of {limits.MAX_FILES:,} files; import it in parts")


def _is_litter(name: str) -> bool:
    """Hidden files, Office's lock files, and what Finder and Explorer leave behind."""
    return (name.startswith((".", "~$")) and name != "..") or name.lower() in _LITTER


def _printable(name: str) -> str:
    return name.encode(errors="surrogateescape").decode(errors="replace")


def _portable(name: str) -> PurePosixPath:
    """The same path from every system: macOS decomposes accents, and some Windows zips use backslashes."""
    return PurePosixPath(unicodedata.normalize("NFC", _printable(name)).replace("\\", "/").lstrip("/"))
