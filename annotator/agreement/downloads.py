"""The agreement report, and the labels behind it, as CSV and JSON."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from annotator.agreement import reports
from annotator.models import Project
from inference.agreement.comparison import Comparison
from inference.agreement.counting import ItemLabels
from inference.agreement.items import Measure
from inference.agreement.times import TimeAgreement
from inference.formats.pairs import inert

Row = TypeVar("Row")

_REPORT_COLUMNS = [
    *("statistic", "annotator_a", "annotator_b", "work", "document", "shared_proposals", "measure"),
    *("value", "low", "high", "observed", "expected", "items", "documents", "coverage", "reason", "confusion"),
]


def as_json(project: Project, report: reports.ProjectReport) -> str:
    head = {"format": "tdag-agreement", "version": 1, "project": project.name}
    return json.dumps(head | vars(report), default=vars, allow_nan=False) + "\n"


def report_json(project: Project) -> Iterator[str]:
    return iter([as_json(project, reports.report_of(project))])


def report_csv(project: Project) -> Iterator[str]:
    return _csv(_REPORT_COLUMNS, _report_rows(reports.report_of(project)))


def items_json(project: Project) -> Iterator[str]:
    yield '{"format": "tdag-agreement-items", "version": 1, "items": ['
    for number, batch in enumerate(_batches(reports.item_labels(project))):
        yield (",\n" if number else "\n") + json.dumps([item._asdict() for item in batch])[1:-1]
    yield "\n]}\n"


def items_csv(project: Project) -> Iterator[str]:
    safe = lru_cache(maxsize=64)(inert)
    rows = ((safe(item[0]), safe(item[1]), safe(item[2]), *item[3:]) for item in reports.item_labels(project))
    return _csv(ItemLabels._fields, rows)


FILES: dict[str, Callable[[Project], Iterator[str]]] = {
    "report.csv": report_csv,
    "report.json": report_json,
    "items.csv": items_csv,
    "items.json": items_json,
}


def _report_rows(report: reports.ProjectReport) -> Iterator[Sequence[Any]]:
    for pair in report.pairs:
        names = [inert(name) for name in pair.annotators]
        yield from _kappa_rows(pair, *names, "all", "", pair.shared_proposals)
        yield from _time_rows(pair.times, *names, "all", "", pair.shared_proposals)
        for kind, comparison in pair.by_assistance.items():
            yield from _kappa_rows(comparison, *names, kind, "", "")
        for one in pair.by_document:
            yield from _kappa_rows(one, *names, "all", inert(one.document), int(one.shared_proposal))
            yield from _time_rows(one.times, *names, "all", inert(one.document), int(one.shared_proposal))
    for measure, alpha in report.alpha.items():
        figures = alpha.alpha, *(alpha.interval or ("", "")), "", "", alpha.items, alpha.documents, "", alpha.reason
        yield "alpha", "", "", "all", "", "", measure, *figures, ""


def _kappa_rows(comparison: Comparison, *about: object) -> Iterator[Sequence[Any]]:
    for measure in Measure:
        kappa = comparison.of(measure)
        figures = kappa.kappa, *(kappa.interval or ("", "")), kappa.observed, kappa.expected, kappa.items
        yield "kappa", *about, measure, *figures, kappa.documents, kappa.coverage, kappa.reason, kappa.confusion


def _time_rows(times: TimeAgreement | None, *about: object) -> Iterator[Sequence[Any]]:
    if times is None:
        return
    shares = {
        "time_matching": (times.matching, times.both_timed),
        "time_same": (times.same, times.both_timed),
        "timed_by_both": (times.both_timed, times.both_timed + times.one_only),
        "central_event": (times.same_central, times.documents),
    }
    for measure, (part, whole) in shares.items():
        share = part / whole if whole else ""
        yield "share", *about, measure, share, "", "", share, "", whole, times.documents, "", "", ""


def _csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    # Excel takes a file for UTF-8 only if it has a byte order mark.
    yield "\ufeff" + ",".join(header) + "\r\n"
    for batch in _batches(rows):
        text = io.StringIO()
        csv.writer(text).writerows(batch)
        yield text.getvalue()


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, 2_000)):
        yield batch
