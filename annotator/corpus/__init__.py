"""Counters, clause candidates and queries over a project's documents, and its guidelines."""
