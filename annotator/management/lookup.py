"""What a command's arguments name."""

from annotator.models import Project
from inference.errors import InputError


def project_named(name: str) -> Project:
    project = Project.objects.filter(name=name.strip()).first()
    if project is None:
        names = ", ".join(Project.objects.order_by("name").values_list("name", flat=True)[:50])
        raise InputError(f"There is no project named “{name}”. The projects are: {names or 'none yet'}.")
    return project
