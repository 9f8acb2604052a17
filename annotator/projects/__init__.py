"""A project's settings, members, documents and dashboard."""
