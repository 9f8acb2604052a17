"""The Django site: projects, people, the editor and the API."""
