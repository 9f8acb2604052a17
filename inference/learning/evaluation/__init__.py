"""Scoring proposals against a reference."""
