"""For monitors and load balancers."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.http import require_safe

from annotator.models import Project


@login_not_required
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    try:
        Project.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "the database cannot be read"}, status=503)
    return JsonResponse({"status": "ok"})


urlpatterns = [path("healthz", health, name="health")]
