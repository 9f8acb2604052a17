"""Every route. Each feature lists its own beside its views."""

from django.urls import URLResolver, include, path

from annotator import admin

API = [
    "accounts.api",
    "projects.api.projects",
    "projects.api.members",
    "projects.api.documents",
    "workflow.api.work",
    "workflow.api.adjudication",
    "editor.api",
    "transfer.api.importing",
    "transfer.api.exporting",
    "agreement.api",
    "scoring.api.scores",
    "timelines.api",
    "learning.api",
    "chat.api",
    "jobs.api",
    "access_log.api",
    "core.api.schema",
]
PAGES = [
    "accounts.views.signing_in",
    "accounts.views.single_sign_on",
    "accounts.views.links",
    "accounts.views.account",
    "projects.views.projects",
    "projects.views.members",
    "projects.views.documents",
    "workflow.views",
    "editor.views",
    "transfer.views.importing",
    "transfer.views.exporting",
    "agreement.views.report",
    "agreement.views.compare",
    "scoring.views",
    "timelines.views",
    "learning.views",
    "chat.views",
    "jobs.views",
    "access_log.views",
    "ops.views",
    "core.api.reference",
    "core.unsent_forms",
]


def _routes(modules: list[str]) -> list[URLResolver]:
    return [path("", include(f"annotator.{module}")) for module in modules]


urlpatterns = [
    path("api/v1/", include((_routes(API), "api"))),
    *_routes(PAGES),
    path("admin/", admin.site.urls),
]
handler400 = "annotator.core.fault_pages.bad_request"
handler500 = "annotator.core.fault_pages.server_error"
