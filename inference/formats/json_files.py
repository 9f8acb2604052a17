"""JSON and JSON Lines of any kind. Each record is recognised by its keys."""

import re
from collections.abc import Iterator
from typing import Any

from inference.errors import InputError
from inference.formats import corpus_json, doccano, label_studio, schema
from inference.formats.columns import pick_text
from inference.formats.findings import Findings
from inference.formats.plain_text import add_text
from inference.formats.sources import Source
from inference.formats.syntax import JSONSyntaxError, parse_json


def read(source: Source, findings: Findings) -> None:
    text = findings.decode(source.read())
    try:
        whole = parse_json(text)
    except JSONSyntaxError as error:
        if not (error.more_follows or findings.file.format in ("jsonl", "doccano")):
            raise
        findings.file.format = "jsonl"
        for number, (place, line) in enumerate(_lines(text, source.name), 1):
            with findings.attempt(place):
                _read_record(parse_json(line), number, source, place, findings)
        return
    del text
    if isinstance(whole, dict) and "documents" in whole:
        corpus_json.check_header(whole)
        if "format" in whole:
            corpus_json.read_corpus(whole, source.name, findings)
            return
        whole = whole["documents"]
    for number, record in enumerate(whole if isinstance(whole, list) else [whole], 1):
        place = corpus_json.named_place(f"{source.name}, document {number}", record)
        with findings.attempt(place):
            _read_record(record, number, source, place, findings)


def _lines(text: str, name: str) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|\Z)", text), 1):
        if line[1].strip():
            yield f"{name}, line {number}", line[1]


def _read_record(record: Any, number: int, source: Source, place: str, findings: Findings) -> None:
    if isinstance(record, str):
        record = {"text": record}
    if not isinstance(record, dict):
        raise InputError("a document must be a JSON object with a “text”")
    default_id, chosen = f"{source.stem}-{number}", findings.options.format
    if record.get("format") == schema.FORMAT:
        corpus_json.check_header(record)
        corpus_json.add_annotated(corpus_json.document_from(record), record, place, findings)
    elif chosen == "label-studio" or label_studio.recognises(record):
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
    own = {key: fields.pop(key) for key in ("annotations", "candidates") if isinstance(fields.get(key), list)}
    meta = fields.pop("meta") | fields if isinstance(fields.get("meta"), dict) else fields
    identifier = default_id if identifier is None else identifier
    if own:
        record = {"id": identifier, "text": text, "meta": meta, **own}
        corpus_json.add_annotated(corpus_json.document_from(record), record, place, findings)
    else:
        add_text(identifier, text, meta, place, findings)
