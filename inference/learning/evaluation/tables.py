"""An evaluation as text: the leading figures, then tables laid out like the thesis's."""

from collections.abc import Iterable, Sequence
from typing import Any

from inference.learning.evaluation.experiments import Report

_METHODS = {"local": "local classifier", "baseline": "all forward", "one-stage": "one-stage classifier"}
_LEADING = {
    "corrections": "corrections",
    "boundary_errors": "cuts to add or remove",
    "segments_to_move": "segments to move",
    "moves": "moves, if cut alike",
    "moves_baseline": "moves from a chain",
    "boundary_precision": "boundary precision %",
    "boundary_recall": "boundary recall %",
    "boundary_f": "boundary F %",
    "pair_accuracy": "pair accuracy %",
    "pair_macro_f": "pair macro F %",
    "clause_accuracy": "clause accuracy %",
    "time_recall": "time recall %",
    "time_precision": "time precision %",
    "time_extra": "needless times %",
}
_BY_DOCUMENT = {
    "corrections": "corrections",
    "boundary_errors": "cut errors",
    "boundary_f": "boundary F",
    "pair_accuracy": "pairs %",
    "clause_accuracy": "clauses %",
    "time_recall": "times %",
}
_RECALLS = ("recall_forward", "recall_backward", "recall_null")


def study_tables(report: Report) -> str:
    manual, automatic = report["clauses_manual"], report["clauses_automatic"]
    subject = report.get("model") or f"the {report['recipe']} recipe in {report['folds']} folds"
    tables = [
        f"{report['documents']:,} documents, {subject}.",
        _leading(report),
        "The figures below are percentages.",
        _table(
            "Segmentation",
            ("precision", "recall", "F"),
            [
                ("boundaries", *report["boundaries"].values()),
                ("candidates", None, report["candidates"]["recall"], None),
            ],
        )
        + f"\n  {report['candidates']['per_sentence'] or 0} candidates a sentence",
        _table(
            "Order of the reference's segments, three-way (thesis table 7.1)",
            ("accuracy", "macro F"),
            ((method, row["accuracy"], row["macro_f"]) for method, row in report["pairs"].items()),
        ),
        _table(
            "Order of clauses, four-way accuracy, by the segments used (table 7.2)",
            ("reference", "proposed"),
            ((method, manual.get(method, {}).get("accuracy"), row["accuracy"]) for method, row in automatic.items()),
        ),
        _table(
            "Order of clauses, accuracy by class, on the reference's segments (table 7.3)",
            ("forward", "backward", "null"),
            ((method, *map(row.get, _RECALLS)) for method, row in manual.items() if method != "baseline"),
        ),
        _table("Calibration of the probabilities", ("error",), report["calibration_error"].items()),
    ]
    return "\n\n".join(tables)


def prediction_tables(report: Report) -> str:
    opening = (
        f"{report['documents']:,} documents, of which {report['cut_alike']:,} are cut as the reference is. "
        "Pairs, times and the moves from a chain are counted on those; the rest on all."
    )
    return _with_documents(opening, report)


def chat_tables(report: Report) -> str:
    left_out = f" {len(report['failed']):,} more got no answer, and are left out." if report["failed"] else ""
    return _with_documents(f"{report['documents']:,} documents, {report['model']}.{left_out}", report)


def _with_documents(opening: str, report: Report) -> str:
    rows = ((row["id"], *(row[name] for name in _BY_DOCUMENT)) for row in report["by_document"])
    return "\n\n".join([opening, _leading(report), _table("By document", tuple(_BY_DOCUMENT.values()), rows)])


def _leading(report: Report) -> str:
    rows = [
        (label, report[name], *(report["intervals"][name] or (None, None)))
        for name, label in _LEADING.items()
        if report[name] is not None
    ]
    title = "Corrections a document (cuts to add or remove, plus segments to move), and other figures"
    return _table(title, ("value", "95% from", "to"), rows)


def _table(title: str, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [
        f"  {_METHODS.get(name, name):<22}" + "".join(f"{'-' if cell is None else cell:>12}" for cell in cells)
        for name, *cells in [("", *headings), *rows]
    ]
    return "\n".join([title, *lines])
