"""Annotations as values, the edits between them, and agreement."""
