"""Receives all of a request's files into one temporary file.

Django's own handler holds a file open for each, and a folder may have more files than a process is allowed to open.
"""

import io
import tempfile
import weakref
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler


class _Spool:
    """The temporary file. It is closed when the last of its parts is dropped."""

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self.file.close)


class _Part(io.RawIOBase):
    """A span of the spool, read as a file of its own."""

    def __init__(self, spool: _Spool, start: int, size: int) -> None:
        self._spool, self._start, self._size, self._position = spool, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._spool.file.seek(self._start + self._position)
        count = self._spool.file.readinto(memoryview(buffer)[: max(self._size - self._position, 0)])
        self._position += count
        return count

    def close(self) -> None:
        vars(self).pop("_spool", None)
        super().close()


class SpoolingUploadHandler(FileUploadHandler):
    _spool: _Spool | None = None

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self._spool = self._spool or _Spool()
        self._spool.file.write(raw_data)

    def file_complete(self, file_size: int) -> "UploadedFile[bytes]":
        self._spool = self._spool or _Spool()
        part: Any = _Part(self._spool, self._spool.file.tell() - file_size, file_size)
        return UploadedFile(part, self.file_name, self.content_type, file_size, self.charset, self.content_type_extra)

    def upload_complete(self) -> None:
        self._spool = None
