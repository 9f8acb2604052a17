"""The API's reference page, drawn on the server from the OpenAPI schema so that it needs no script."""

import json
from collections import defaultdict
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from annotator.core import markdown
from annotator.core.api.schema import served_at

Node = dict[str, Any]
_BOUNDS = {"minimum": "at least", "maximum": "at most", "maxLength": "length at most", "default": "default"}


@login_not_required
@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    schema = served_at(request)
    areas: defaultdict[str, list[Node]] = defaultdict(list)
    errors: dict[str, str] = {}
    for route, methods in schema["paths"].items():
        for method, operation in methods.items():
            areas[operation["tags"][0]].append(_operation(method, route, operation))
            errors |= {code: each["description"] for code, each in operation["responses"].items() if code >= "400"}
    objects = [
        {"name": name, "about": _prose(node), "type": _type(node), "fields": _fields(node)}
        for name, node in schema["components"]["schemas"].items()
    ]
    context = {
        "server": schema["servers"][0]["url"],
        "areas": sorted(areas.items()),
        "errors": [(code, markdown.render(meaning)) for code, meaning in sorted(errors.items())],
        "objects": objects,
    }
    return render(request, "reference/page.html", context)


def _operation(method: str, route: str, operation: Node) -> Node:
    parameters = [
        {"name": each["name"], "required": each.get("required"), "type": _type(each["schema"]), "about": _prose(each)}
        for each in operation.get("parameters", ())
        if each["in"] == "query" or "enum" in each["schema"]
    ]
    return {
        "id": operation["operationId"],
        "method": method.upper(),
        "route": route,
        "about": _prose(operation),
        "parameters": parameters,
        "bodies": _contents(operation.get("requestBody", {})),
        "responses": [(code, _contents(each)) for code, each in operation["responses"].items() if code < "400"],
    }


def _contents(message: Node) -> list[tuple[str, SafeString]]:
    return [(media, _type(each.get("schema", {}))) for media, each in message.get("content", {}).items()]


def _fields(node: Node) -> list[Node]:
    return [
        {"name": name, "required": name in node.get("required", ()), "type": _type(field), "about": _prose(field)}
        for name, field in node.get("properties", {}).items()
    ]


def _prose(node: Node) -> str:
    return markdown.render(node.get("description", ""))


def _type(node: Node) -> SafeString:
    """A JSON schema in a few words, with a link for each named object."""
    if "$ref" in node:
        words = format_html('<a href="#object-{0}">{0}</a>', node["$ref"].rpartition("/")[2])
    elif parts := node.get("allOf") or node.get("oneOf"):
        words = format_html_join(" or ", "{}", ((_type(part),) for part in parts))
    elif "enum" in node:
        words = format_html_join(" or ", "<code>{}</code>", ((json.dumps(value),) for value in node["enum"]))
    elif node.get("type") == "array":
        words = format_html("list of {}", _type(node.get("items", {})))
    else:
        kind = node.get("format") if node.get("type") == "string" else None
        words = format_html("{}", "file" if kind == "binary" else kind or node.get("type", "any value"))
    bounds = format_html_join(
        "", ", {} {}", ((say, json.dumps(node[key])) for key, say in _BOUNDS.items() if key in node)
    )
    return format_html("{}{}{}", words, " or null" if node.get("nullable") else "", bounds)


urlpatterns = [path("api/", reference, name="api-reference")]
