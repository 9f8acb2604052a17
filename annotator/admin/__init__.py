"""Django's admin, for site staff. It writes through the services, and only reads texts, annotations and edits."""

from annotator.admin import accounts, chat, projects, work  # noqa: F401  Each registers its pages.
from annotator.admin.base import site

__all__ = ["site"]
