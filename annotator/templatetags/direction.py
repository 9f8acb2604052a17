"""The `dir` attribute for a document's words."""

from django import template

from inference.text.direction import direction_of

register = template.Library()
register.filter("direction", direction_of)
