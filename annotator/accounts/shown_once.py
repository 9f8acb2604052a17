"""A new token or link, on its way across a redirect to the one page that shows it."""

from django.http import HttpRequest


def show_next(request: HttpRequest, *, page: str, secret: str, label: str) -> None:
    request.session[f"secret for {page}"] = {"value": secret, "label": label}


def take(request: HttpRequest) -> dict[str, str] | None:
    return request.session.pop(f"secret for {request.path}", None)
