"""An import's plan as JSON, for pages, jobs and the API. Its messages name no command-line flag."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from annotator.corpus import metadata
from annotator.transfer.import_plan import Plan
from inference.corpus import Document
from inference.formats.plumbing import projection
from inference.formats.plumbing.relations import meaning_of
from inference.formats.plumbing.report import LISTED_FILES, Diagnostic, FileSummary

# How much of each list a summary holds. It counts the rest.
_LISTED_DIAGNOSTICS, _LISTED_RELATIONS, _LISTED_DOCUMENTS = 1_000, 50, 8
# A preview holds whole texts, until it has this many or they pass this length together.
_PREVIEWED_DOCUMENTS, _PREVIEWED_CHARACTERS = 30, 1_000_000
_FILE_FIELDS = ("name", "format", "encoding", "documents", "columns", "text_column", "id_column", "sheets")


def summary(plan: Plan) -> dict[str, Any]:
    report = plan.import_report
    return {
        "additions": plan.additions,
        "known": plan.known,
        "documents": len(plan.documents),
        "annotations": len(plan.labellings),
        "known_documents": len(plan.known_as),
        "known_annotations": plan.known_labellings,
        "repeated_texts": plan.repeated_texts,
        "annotators": sorted({labelling.annotator for _, labelling in plan.labellings})[:_LISTED_DIAGNOSTICS],
        "encodings": dict(encodings(plan)),
        "file_count": len(report.files),
        "files": [{name: getattr(file, name) for name in _FILE_FIELDS} for file in report.files[:LISTED_FILES]],
        "samples": [_sample(document, plan) for document in islice(report.documents.values(), _LISTED_DOCUMENTS)],
        "relations": [
            {"label": label, "count": count, "meaning": meaning_of(label, report.options.relations)}
            for label, count in report.relation_labels.most_common(_LISTED_RELATIONS)
        ],
        "links": dict(report.link_outcomes),
        "links_in_words": projection.describe(report.link_outcomes),
        "fault_count": len(report.faults),
        "faults": _listed(report.faults),
        "warnings": _listed(report.grouped_warnings()),
    }


def preview(plan: Plan) -> dict[str, Any]:
    """With whole texts and the top of a table. It is kept only as long as the upload is."""
    report = plan.import_report
    tables = [file for file in report.files if file.grid]
    # A table that gave nothing is the one whose header or columns need choosing.
    table = min(tables, key=lambda file: file.documents > 0, default=None)
    shown = {
        "samples": list(_whole_samples(plan)),
        "document_count": len(report.documents),
        "columns_in_words": _columns_in_words(plan),
    }
    return summary(plan) | shown | {"grid": table and _grid(table)}


def outcome(plan: Plan) -> dict[str, Any]:
    """The summary of a finished import, with a few sentences about it."""
    report = plan.import_report
    sentences = [f"Imported {plan.additions}." if plan.additions else "Nothing was added."]
    if plan.known:
        sentences.append(f"The project already had {plan.known}.")
    if report.faults:
        sentences.append(f"Skipped as faulty: {len(report.faults):,}.")
    if unfinished := [file.name for file in report.files if file.cut_short]:
        others = f" and {len(unfinished) - 1:,} more" if unfinished[1:] else ""
        sentences.append(f"Not read to the end: {unfinished[0]}{others}.")
    if report.link_outcomes:
        sentences.append(projection.describe(report.link_outcomes))
    if plan.columns:
        sentences.append(_columns_in_words(plan))
    return {"message": " ".join(sentences), **summary(plan)}


def encodings(plan: Plan) -> Counter[str]:
    return Counter(file.encoding for file in plan.import_report.files if file.encoding)


def _columns_in_words(plan: Plan) -> str:
    taken = " and ".join(plan.columns.values())
    return taken and f"The project takes each document's {taken} from these files; Settings can change that."


def _listed(diagnostics: list[Diagnostic]) -> list[dict[str, str]]:
    return [diagnostic.without_flag()._asdict() for diagnostic in diagnostics[:_LISTED_DIAGNOSTICS]]


def _sample(document: Document, plan: Plan) -> dict[str, Any]:
    return {
        "id": plan.added_as.get(document.id, document.id),
        "known_as": plan.known_as.get(document.id),
        "start": " ".join(document.text[:300].split()),
        "characters": len(document.text),
        "meta": [key[:40] for key in islice(document.meta, 10)],
        "annotators": [labelling.annotator for labelling in document.labellings[:10]],
    }


def _whole_samples(plan: Plan) -> Iterator[dict[str, Any]]:
    characters = 0
    for document in islice(plan.import_report.documents.values(), _PREVIEWED_DOCUMENTS):
        if (characters := characters + len(document.text)) > _PREVIEWED_CHARACTERS:
            return
        values = [(key[:40], metadata.as_text(value)[:200]) for key, value in islice(document.meta.items(), 30)]
        yield _sample(document, plan) | {"text": document.text, "meta_values": values}


def _grid(file: FileSummary) -> dict[str, Any] | None:
    if file.grid is None:
        return None
    width = max(len(cells) for _, cells in file.grid.rows)
    rows = [{"number": number, "cells": cells + [""] * (width - len(cells))} for number, cells in file.grid.rows]
    return {
        "file": file.name,
        "sheet": file.grid.sheet,
        "header_row": file.grid.header_row,
        "columns": [*file.columns, *[""] * width][:width],
        "text_column": file.text_column,
        "id_column": file.id_column,
        "rows": rows,
    }
