"""The base of every route that answers with a file."""

from typing import Any

from rest_framework.request import Request
from rest_framework.views import APIView


class FileView(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client that accepts only the file's own type must not be refused. A job or a refusal is JSON regardless."""
        return super().perform_content_negotiation(request, force=True)
