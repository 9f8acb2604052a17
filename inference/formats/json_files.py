"""JSON and JSON Lines of any kind. Each record is recognised by its keys."""

import re
from collections.abc import Iterator
from typing import Any

from inference.errors import InputError
from inference.formats import corpus_json, doccano, label_studio, schema
from inference.formats.columns import pick_text
from inference.formats.findings import Findings
from inference.formats.plain_text import add_text
from inference.formats.records import records_in
from inference.formats.sources import Source
from inference.formats.syntax import JSONSyntaxError, parse_json


def read(text: str, source: Source, findings: Findings) -> None:
    try:
        whole = parse_json(text)
    except JSONSyntaxError as error:
        if not (error.after_first_line or findings.file.format in ("jsonl", "doccano")):
            raise
        findings.file.format = "jsonl"
        for number, (place, line) in enumerate(_lines(text, source.name), 1):
            with findings.attempt(place):
                _read_record(parse_json(line), f"{source.stem}-{number}", source, place, findings)
        return
    if isinstance(whole, dict) and "documents" in whole:
        if "format" in whole:
            corpus_json.read_corpus(whole, source.name, findings)
            return
        if isinstance(whole.get("version"), int):
            corpus_json.check_header(whole)
    for number, (key, record) in enumerate(records_in(whole, findings.options.text_column), 1):
        place = corpus_json.named_place(f"{source.name}, document {number}", record)
        alone = record is whole and source.suffix == ".json"
        with findings.attempt(place):
            _read_record(record, source.stem if alone else key or f"{source.stem}-{number}", source, place, findings)


def _lines(text: str, name: str) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|\Z)", text), 1):
        # Files that were joined end to end may each have begun with a byte order mark.
        if record := line[1].lstrip("\ufeff").rstrip():
            yield f"{name}, line {number}", record


def _read_record(record: Any, default_id: str, source: Source, place: str, findings: Findings) -> None:
    if isinstance(record, str):
        record = {"text": record}
    if not isinstance(record, dict):
        raise InputError("a document must be a JSON object with a “text”")
    chosen = findings.options.format
    if record.get("format") == schema.FORMAT:
        corpus_json.check_header(record)
        corpus_json.add_annotated(corpus_json.document_from(record), record, place, findings)
    elif chosen == "label-studio" or label_studio.recognises(record, findings.options.text_column):
        findings.file.format = "label-studio"
        label_studio.read_task(record, default_id, place, findings)
    elif chosen == "doccano" or doccano.recognises(record):
        findings.file.format = "doccano"
        # doccano exports a file for each person, named after them.
        doccano.read_example(record, default_id, source.path.stem, place, findings)
    else:
        _read_fields(record, default_id, place, findings)


def _read_fields(record: dict[str, Any], default_id: str, place: str, findings: Findings) -> None:
    """A record that someone made for their own ends. Its other fields go to meta, as a table's columns do."""
    fields = dict(record)
    text, identifier = pick_text(fields, findings)
    if "annotation_id" in fields:
        findings.warn(place, "it looks like Label Studio's JSON-MIN, which has no relations; export as JSON instead")
    own = {key: fields.pop(key) for key in _own_keys(fields)}
    nested = fields.get("meta")
    meta = fields.pop("meta") | fields if isinstance(nested, dict) and not nested.keys() & fields.keys() else fields
    identifier = default_id if identifier is None else identifier
    if own:
        record = {"id": identifier, "text": text, "meta": meta, **own}
        corpus_json.add_annotated(corpus_json.document_from(record), record, place, findings)
    else:
        add_text(identifier, text, meta, place, findings)


def _own_keys(fields: dict[str, Any]) -> Iterator[str]:
    """Those that mean what they do in corpus JSON. Another scheme's “annotations” are meta like the rest."""
    match fields.get("annotations"):
        case [] | [{"segments": _} | {"edges": _}, *_]:
            yield "annotations"
    match fields.get("candidates"):
        case [] | [int(), *_]:
            yield "candidates"
