"""A project's settings, members, documents, guidelines and dashboard."""
