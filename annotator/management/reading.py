"""The flags that say how files are read, which every command that reads documents takes."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from inference.formats.plumbing.relations import MEANINGS
from inference.formats.recognition import READ_FORMATS


def add_reading_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=READ_FORMATS, help="default: by extension and content")
    parser.add_argument("--encoding", help="default: UTF-8, UTF-16 or Windows-1252, whichever fits")
    parser.add_argument("--text-column", metavar="NAME", help="of a table or JSON record; default: text")
    parser.add_argument("--id-column", metavar="NAME", help="default: id, or else the file's name and a number")
    parser.add_argument("--sheet", metavar="NAME", help="of a workbook; default: those that have the text column")
    parser.add_argument("--header-row", metavar="N", type=int, help="0 for none; default: the one that names the text")
    parser.add_argument(
        "--relation",
        metavar="LABEL=MEANING",
        type=_relation,
        action="append",
        help=f"what another tool's relation means: {', '.join(MEANINGS)}; may be repeated",
    )


def reading_options(given: dict[str, Any]) -> dict[str, Any]:
    """As keywords for `read_documents` or `ReadOptions`."""
    names = ("format", "encoding", "text_column", "id_column", "sheet", "header_row")
    return {name: given[name] for name in names} | {"relations": dict(given["relation"] or ())}


def _relation(argument: str) -> tuple[str, str]:
    label, equals, meaning = argument.rpartition("=")
    if not equals or meaning.lower() not in MEANINGS:
        raise ArgumentTypeError(f"write a label, “=”, and one of {', '.join(MEANINGS)}")
    return label, meaning.lower()
