"""The Django site: projects, people, the editor and the API."""

__version__ = "0.2.0"
