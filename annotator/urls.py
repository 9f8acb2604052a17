"""Every route. Each area lists its own beside its views."""

from django.urls import URLResolver, include, path

from annotator import admin

AREAS = [
    "accounts",
    "projects",
    "members",
    "documents",
    "work",
    "editor",
    "importing",
    "exporting",
    "agreement",
    "adjudication",
    "learning",
    "jobs",
    "reference",
]


def _routes(package: str) -> list[URLResolver]:
    return [path("", include(f"annotator.{package}.{area}")) for area in AREAS]


urlpatterns = [
    path("api/v1/", include((_routes("api"), "api"))),
    *_routes("views"),
    path("", include("annotator.views.health")),
    path("admin/", admin.site.urls),
]
handler400 = "annotator.views.faults.bad_request"
handler500 = "annotator.views.faults.server_error"
