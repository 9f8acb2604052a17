"""A study's report as text, laid out like the thesis's tables."""

from collections.abc import Iterable, Sequence
from typing import Any

from inference.learning.evaluation.experiments import Report

_METHODS = {"local": "local classifier", "baseline": "all forward", "one-stage": "one-stage classifier"}
_RECALLS = ("recall_forward", "recall_backward", "recall_null")


def study_tables(report: Report) -> str:
    manual, automatic = report["clauses_manual"], report["clauses_automatic"]
    subject = report.get("model") or f"the {report['recipe']} recipe in {report['folds']} folds"
    tables = [
        f"{report['documents']:,} documents, {subject}. Figures are percentages.",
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


def _table(title: str, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [
        f"  {_METHODS.get(name, name):<22}" + "".join(f"{'-' if cell is None else cell:>11}" for cell in cells)
        for name, *cells in [("", *headings), *rows]
    ]
    return "\n".join([title, *lines])
