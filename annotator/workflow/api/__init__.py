"""The workflow's API routes."""
