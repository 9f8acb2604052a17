"""A project's API routes."""
