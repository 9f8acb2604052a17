"""JSON and JSON Lines of any kind. Each record is recognised by its keys."""

import re
from collections.abc import Iterator
from typing import Any

from inference.errors import InputError
from inference.formats import corpus_json, doccano, fhir, label_studio, schema
from inference.formats.plain_text import add_text
from inference.formats.plumbing.columns import listed, pick_text, text_candidates
from inference.formats.plumbing.json_syntax import JSONSyntaxError, parse_json
from inference.formats.plumbing.records import records_in
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sources import Source


def read(text: str, source: Source, report: ImportReport) -> None:
    try:
        whole = parse_json(text)
    except JSONSyntaxError as error:
        if not (error.after_first_line or report.file.format in ("jsonl", "doccano")):
            raise
        report.file.format = "jsonl"
        for number, (place, line) in enumerate(_lines(text, source.name, report), 1):
            with report.attempt(place):
                _read_record(parse_json(line), f"{source.stem}-{number}", source, place, report)
        return
    if isinstance(whole, dict) and "documents" in whole:
        if "format" in whole:
            corpus_json.read_corpus(whole, source.name, report)
            return
        if isinstance(whole.get("version"), int):
            corpus_json.check_header(whole)
    records = [(None, whole)] if fhir.recognises(whole) else records_in(whole, report.options.text_column)
    for number, (key, record) in enumerate(report.progress.through(records), 1):
        place = corpus_json.named_place(f"{source.name}, document {number}", record)
        alone = record is whole and source.suffix == ".json"
        with report.attempt(place):
            _read_record(record, source.stem if alone else key or f"{source.stem}-{number}", source, place, report)
        if alone and source.stem in report.serial_ids:
            report.file_id(source.stem)
        # Neither the file's name nor a record's key is a serial number.
        report.serial_ids.discard(source.stem if alone else key or "")


def _lines(text: str, name: str, report: ImportReport) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|\Z)", text), 1):
        # Files that were joined end to end may each have begun with a byte order mark.
        if record := line[1].lstrip("\ufeff").rstrip():
            report.progress.reach(line.start() / len(text))
            yield f"{name}, line {number}", record


def _read_record(record: Any, default_id: str, source: Source, place: str, report: ImportReport) -> None:
    if isinstance(record, str):
        record = {"text": record}
    if not isinstance(record, dict):
        raise InputError("a document must be a JSON object with a “text”")
    chosen = report.options.format
    if record.get("format") == schema.FORMAT:
        corpus_json.check_header(record)
        corpus_json.add_annotated(corpus_json.document_from(record), record, place, report)
    elif chosen == "fhir" or (fhir.recognises(record) and not _has_text(record, report)):
        report.file.format = "fhir"
        fhir.read_resource(record, default_id, place, report)
    elif chosen == "label-studio" or label_studio.recognises(record, report.options.text_column):
        report.file.format = "label-studio"
        label_studio.read_task(record, default_id, place, report)
    elif chosen == "doccano" or doccano.recognises(record):
        report.file.format = "doccano"
        # doccano exports a file for each person, named after them.
        doccano.read_example(record, default_id, source.path.stem, place, report)
    else:
        _read_fields(record, default_id, place, report)


def _has_text(record: dict[str, Any], report: ImportReport) -> bool:
    return any(isinstance(record[name], str) for name in text_candidates(list(record), report.options.text_column))


def _read_fields(record: dict[str, Any], default_id: str, place: str, report: ImportReport) -> None:
    """A record that someone made for their own ends. Its other fields go to meta, as a table's columns do."""
    fields = dict(record)
    text, identifier = pick_text(fields, report)
    if "annotation_id" in fields:
        report.warn(place, "it looks like Label Studio's JSON-MIN, which has no relations; export as JSON instead")
    own = {key: fields.pop(key) for key in _own_keys(fields)}
    for name in filter(lambda name: _looks_like_spans(fields[name]), fields):
        report.warn(
            place, f"{listed([name], '')} looks like marked spans, in a form that is not read; it is kept as meta"
        )
    nested = fields.get("meta")
    meta = fields.pop("meta") | fields if isinstance(nested, dict) and not nested.keys() & fields.keys() else fields
    identifier = report.serial_id(default_id) if identifier is None else identifier
    if own:
        record = {"id": identifier, "text": text, "meta": meta, **own}
        corpus_json.add_annotated(corpus_json.document_from(record), record, place, report)
    else:
        add_text(identifier, text, meta, place, report)


def _looks_like_spans(value: Any) -> bool:
    match value:
        case [{"start_offset": _} | {"start": int(), "end": int()} | [int(), int(), str()], *_]:
            return True
    return False


def _own_keys(fields: dict[str, Any]) -> Iterator[str]:
    """Those that mean what they do in corpus JSON. Another scheme's “annotations” are meta like the rest."""
    match fields.get("annotations"):
        case [] | [{"segments": _} | {"edges": _}, *_]:
            yield "annotations"
    match fields.get("candidates"):
        case [] | [int(), *_]:
            yield "candidates"
