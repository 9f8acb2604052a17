"""The agreement report: every pair of annotators at a glance, and one pair in detail."""

from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_safe

from annotator.agreement import reports
from annotator.core import access
from annotator.models import Project, Role
from annotator.workflow import adjudication
from inference.agreement.comparison import Comparison
from inference.agreement.counting import Assistance
from inference.agreement.items import Measure
from inference.agreement.report import PairAgreement, worst_first

PAGE_SIZE = 25
ASSISTANCE = {
    Assistance.UNASSISTED: "Neither had a proposal",
    Assistance.MIXED: "One had a proposal",
    Assistance.ASSISTED: "Both had a proposal",
    Assistance.UNKNOWN: "Not recorded",
}


@require_safe
def report_page(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.ADJUDICATOR)
    if job := reports.prepare(project):
        return render(request, "agreement/preparing.html", {"project": project, "job": job})
    report = reports.report_of(project)
    waiting = adjudication.waiting(project=project, user=access.signed_in(request.user)).count()
    context: dict[str, Any] = {"project": project, "report": report, "waiting": waiting}
    if pairs := {pair.annotators: pair for pair in report.pairs if pair.by_document}:
        pair = _chosen(request, pairs) or max(pairs.values(), key=lambda pair: len(pair.by_document))
        names = sorted({name for annotators in pairs for name in annotators})
        context |= _pair_context(request, project, pair) | {"columns": names[:-1]}
        if len(names) > 2:
            context["matrices"] = [_matrix(measure, report, names, pairs) for measure in Measure]
    return render(request, "agreement/report.html", context)


@require_safe
def worst_document(request: HttpRequest, project_id: int) -> HttpResponse:
    """Where a pooled kappa leads: the document on which the pair agree least."""
    project = access.get_project(request.user, project_id, Role.ADJUDICATOR)
    pair = _chosen(request, {pair.annotators: pair for pair in reports.report_of(project).pairs})
    measure, work = _measure(request, "measure"), request.GET.get("work")
    among = [one for one in pair.by_document if not work or work in one.assistance] if pair else []
    if not pair or not among:
        return redirect("agreement", project_id)
    document = project.documents.only("pk").get(external_id=worst_first(among, measure)[0].document)
    return redirect(f"{reverse('compare', args=[document.pk])}?{_query(pair)}&measure={measure or ''}")


def _chosen(request: HttpRequest, pairs: dict[tuple[str, str], PairAgreement]) -> PairAgreement | None:
    first, second = sorted([request.GET.get("a", ""), request.GET.get("b", "")])
    return pairs.get((first, second))


def _measure(request: HttpRequest, name: str) -> Measure | None:
    return next((measure for measure in Measure if measure == request.GET.get(name)), None)


def _query(pair: PairAgreement) -> str:
    return urlencode(dict(zip("ab", pair.annotators, strict=True)))


def _kappas(comparison: Comparison, link: str) -> list[dict[str, Any]]:
    return [{"measure": one, "figure": comparison.of(one), "url": f"{link}&measure={one}"} for one in Measure]


def _pair_context(request: HttpRequest, project: Project, pair: PairAgreement) -> dict[str, Any]:
    sort, query = _measure(request, "sort"), _query(pair)
    worst = f"{reverse('agreement-worst', args=[project.pk])}?{query}"
    page = Paginator(worst_first(pair.by_document, sort), PAGE_SIZE).get_page(request.GET.get("page"))
    shown = project.documents.filter(external_id__in=[one.document for one in page]).only(
        "external_id", "has_gold", "project"
    )
    rows = {document.external_id: document for document in shown}
    links = {name: f"{reverse('compare', args=[row.pk])}?{query}" for name, row in rows.items()}
    return {
        "pair": pair,
        "pooled": _kappas(pair, worst),
        "by_assistance": [
            (ASSISTANCE[kind], _kappas(comparison, f"{worst}&work={kind}"))
            for kind, comparison in pair.by_assistance.items()
            if list(pair.by_assistance) != [Assistance.UNKNOWN]
        ],
        "measures": list(Measure),
        "sort": sort,
        "page": page,
        "documents": [
            (rows[one.document], links[one.document], one.shared_proposal, _kappas(one, links[one.document]), one.times)
            for one in page
        ],
    }


def _matrix(
    measure: Measure, report: reports.ProjectReport, names: list[str], pairs: dict[tuple[str, str], PairAgreement]
) -> dict[str, Any]:
    """The lower triangle. Two people with no document in common get an empty cell."""

    def cell(pair: PairAgreement | None) -> dict[str, Any] | None:
        return {"pair": pair, "figure": pair.of(measure), "query": _query(pair)} if pair else None

    rows = [(row, [cell(pairs.get((column, row))) for column in names[:-1]]) for row in names[1:]]
    return {"measure": measure, "alpha": report.alpha[measure], "rows": rows}


urlpatterns = [
    path("projects/<int:project_id>/agreement/", report_page, name="agreement"),
    path("projects/<int:project_id>/agreement/worst/", worst_document, name="agreement-worst"),
]
