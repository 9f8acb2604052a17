"""JSON as text: parsing it within the limits, and writing it a record at a time."""

import json
from collections.abc import Iterable
from typing import IO, Any

import msgspec

from inference import limits
from inference.errors import InputError
from inference.formats.plumbing.checks import TOO_DEEP

# Python writes NaN and Infinity, which JSON lacks; they become null.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)


class JSONSyntaxError(InputError):
    def __init__(self, error: json.JSONDecodeError) -> None:
        # A whole value on one line, and then more: it is JSON Lines.
        self.after_first_line = error.msg == "Extra data" and "\n" not in error.doc[: error.pos].strip()
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        line = f"line {error.lineno}, " if "\n" in error.doc else ""
        super().__init__(f"it is not valid JSON at {line}column {error.colno}: {cause}")


def parse_json(text: str) -> Any:
    if text.count("[") + text.count("{") > limits.MAX_JSON_CONTAINERS:
        raise InputError(f"its JSON has more than the limit of {limits.MAX_JSON_CONTAINERS:,} arrays and objects")
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise JSONSyntaxError(error) from None
    except ValueError:
        raise InputError("its JSON holds a number with thousands of digits") from None


def write_array(records: Iterable[Any], stream: IO[bytes]) -> None:
    """A JSON array with an item on each line, written as the items come."""
    stream.write(b"[")
    for index, record in enumerate(records):
        stream.write((b",\n" if index else b"\n") + msgspec.json.encode(record))
    stream.write(b"\n]")


def write_lines(records: Iterable[Any], stream: IO[bytes]) -> None:
    for record in records:
        line = msgspec.json.encode(record)
        # JSON allows these three raw, but `str.splitlines` and its like would end the line at them.
        for separator in "\x85\u2028\u2029":
            line = line.replace(separator.encode(), b"\\u%04x" % ord(separator))
        stream.write(line + b"\n")
