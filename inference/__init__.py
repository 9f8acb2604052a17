"""Temporal segments and precedence graphs."""
