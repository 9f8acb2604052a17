"""The Django site: projects, people, the editor and the API."""

__version__ = "0.1.0"
