"""Replaces Django's `{% csrf_token %}` in every template, so that no form can lack its idempotency key."""

from typing import Any

from django import template
from django.template.defaulttags import CsrfTokenNode
from django.utils.html import format_html

from annotator.core import idempotency

register = template.Library()


@register.simple_tag(takes_context=True)
def csrf_token(context: Any) -> str:
    user = getattr(context.get("request"), "user", None)
    key = idempotency.new_key(user and user.pk)
    return format_html(
        '{}<input type="hidden" name="{}" value="{}">', CsrfTokenNode().render(context), idempotency.FIELD, key
    )
