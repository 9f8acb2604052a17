"""Measurements. Each module prints JSON; docs/performance.md lists the commands."""
