"""What static/idle.js needs to know."""

from typing import Any

from django import template
from django.conf import settings

from annotator.accounts import idle_sessions

register = template.Library()


@register.inclusion_tag("accounts/idle.html", takes_context=True)
def idle_watch(context: dict[str, Any]) -> dict[str, Any]:
    request = context.get("request")
    user = getattr(request, "user", None)
    if not (request and user and user.is_authenticated and settings.TDAG_IDLE_SECONDS):
        return {}
    return {"user": user, "idle": settings.TDAG_IDLE_SECONDS, "report": idle_sessions.report_seconds()}
