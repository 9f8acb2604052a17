from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from annotator import access_log
from annotator.access_log import Event
from annotator.agreement import downloads, reports
from annotator.management.base import DatabaseCommand
from annotator.management.lookup import project_named
from inference.agreement import Comparison
from inference.agreement.counting import Assistance
from inference.agreement.items import Measure
from inference.agreement.statistics import Alpha, Kappa
from inference.agreement.times import TimeAgreement


class Command(DatabaseCommand):
    help = "Report boundary, order and clause kappa for each pair of a project's annotators."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT", help="the project's name")
        parser.add_argument("--json", action="store_true", help="the whole report, with every document")

    def handle(self, *args: Any, project: str, json: bool, **options: Any) -> None:
        source = project_named(project)
        report = reports.report_of(source, all_cores=True)
        for one in report.left_out:
            self.stderr.write(f"Left out {one.annotator}'s work on {one.document}: {one.reason}")
        if json:
            access_log.record(Event.DOWNLOADED, "Agreement as report.json", project=source)
            self.stdout.write(downloads.as_json(source, report))
        elif any(pair.by_document for pair in report.pairs):
            self.stdout.write("\n".join(_lines(report)))
        else:
            self.stdout.write(f"No document in {source} has been submitted by two people yet.")


def _lines(report: reports.ProjectReport) -> Iterator[str]:
    for pair in report.pairs:
        if not pair.by_document:
            continue
        yield " and ".join(pair.annotators)
        yield from _kappas(pair)
        if pair.times:
            yield _times(pair.times)
        for kind, comparison in pair.by_assistance.items():
            if list(pair.by_assistance) != [Assistance.UNKNOWN]:
                yield f"  {kind} work only:"
                yield from (f"  {line}" for line in _kappas(comparison))
        if pair.shared_proposals:
            yield f"  Both began {pair.shared_proposals:,} of the documents from the same proposal, which raises kappa."
        yield ""
    if len(report.annotators) > 2:
        yield "Everyone"
        for measure, alpha in report.alpha.items():
            yield _figure(measure, "alpha", alpha.alpha, alpha)


def _kappas(comparison: Comparison) -> Iterator[str]:
    for measure in Measure:
        kappa = comparison.of(measure)
        raw = "" if kappa.observed is None else f"; raw agreement {kappa.observed:.1%}"
        covered = f"; coverage {kappa.coverage:.1%}" if measure == Measure.ORDER and kappa.coverage else ""
        yield _figure(measure, "kappa", kappa.kappa, kappa) + raw + covered


def _times(times: TimeAgreement) -> str:
    return (
        f"  times    {times.matching:,} of {times.both_timed:,} match, {times.same:,} exactly; "
        f"timed by one only {times.one_only:,}; same central event in {times.same_central:,} of {times.documents:,}"
    )


def _figure(measure: Measure, name: str, value: float | None, figure: Kappa | Alpha) -> str:
    interval = " (95%: {:.3f} to {:.3f})".format(*figure.interval) if figure.interval else ""
    shown = f"undefined ({figure.reason})" if value is None else f"{value:.3f}{interval}"
    return f"  {measure:<8} {name} {shown}; items {figure.items:,}; documents {figure.documents:,}"
