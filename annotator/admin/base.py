"""The admin site, and what its pages share."""

from typing import Any, ClassVar

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse, reverse_lazy
from django.utils.decorators import method_decorator

# What a deletion takes with it: rows, counts, permissions that are lacking, and rows that forbid it.
Consequences = tuple[list[Any], dict[str, int], set[str], list[str]]


class StaffSite(admin.AdminSite):
    site_header = site_title = "TDAG Annotator admin"
    site_url = reverse_lazy("home")  # type: ignore[assignment]

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one way in: the site's own sign-in page."""
        if not request.user.is_authenticated:
            return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
        if not self.has_permission(request):
            raise PermissionDenied("The admin is for site staff.")
        return redirect("admin:index")


site = StaffSite()
# It would list every related row, and go round the services.
site.disable_action("delete_selected")


class LargeTable(admin.ModelAdmin):
    """Rows that only the site's own pages make, and that may be too many to count twice."""

    ordering = ["-pk"]
    list_per_page = 50
    # Related rows are prefetched for one page; a join would carry them through the sorting of the whole table.
    list_select_related: ClassVar[Any] = ()
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False
