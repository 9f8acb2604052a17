"""The tabs of a project, by role."""

from typing import Any, NamedTuple

from django import template
from django.urls import reverse

from annotator.core import access
from annotator.models import Project, Role

register = template.Library()

TABS = [
    ("project", "Overview", Role.ANNOTATOR),
    ("documents", "Documents", Role.ANNOTATOR),
    ("patients", "Patients", Role.ANNOTATOR),
    ("guidelines", "Guidelines", Role.ANNOTATOR),
    ("agreement", "Agreement", Role.ADJUDICATOR),
    ("members", "Members", Role.MANAGER),
    ("models", "Models", Role.MANAGER),
    ("import", "Import", Role.MANAGER),
    ("export", "Export", Role.MANAGER),
    ("jobs", "Jobs", Role.MANAGER),
    ("access-log", "Access log", Role.MANAGER),
    ("project-settings", "Settings", Role.MANAGER),
]


class Tab(NamedTuple):
    label: str
    url: str
    current: bool


@register.simple_tag(takes_context=True)
def project_tabs(context: dict[str, Any], project: Project) -> list[Tab]:
    request = context["request"]
    role = access.role_in(request.user, project)
    urls = {label: reverse(name, args=[project.pk]) for name, label, least in TABS if role and role.includes(least)}
    if not project.patient_column:
        urls.pop("Patients", None)
    current = max((url for url in urls.values() if request.path.startswith(url)), key=len, default=None)
    if "document_id" in request.resolver_match.kwargs:
        current = urls.get("Patients" if request.resolver_match.url_name == "patient" else "Documents")
    if request.resolver_match.url_name == "against-gold":
        current = urls.get("Agreement", current)
    if "upload_id" in request.resolver_match.kwargs:
        current = urls.get("Import")
    return [Tab(label, url, url == current) for label, url in urls.items()]
