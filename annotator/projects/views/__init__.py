"""A project's pages."""
