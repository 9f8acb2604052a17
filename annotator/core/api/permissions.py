"""Who may call the API at all. What they may do there is for `core.access` to say."""

from typing import TYPE_CHECKING

from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

if TYPE_CHECKING:  # That module imports this one, through the settings.
    from rest_framework.views import APIView


class IsSignedInAsExpected(IsAuthenticated):
    """Tabs share a sign-in, so the editor names who opened it: its edits must not be credited to the next person."""

    message = "This page was opened by someone other than the person now signed in."

    def has_permission(self, request: Request, view: "APIView") -> bool:
        opened_by = request.headers.get("Opened-By")
        return super().has_permission(request, view) and opened_by in (None, str(request.user.pk))
