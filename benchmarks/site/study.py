"""Fill a new site with a project whose annotators are signed in and have drafts to work on."""

import json
import os
import sys
from collections.abc import Sequence
from typing import Any

from benchmarks.site.documents import document, write_corpus
from benchmarks.site.server import Site

PROJECT, MANAGER, PASSWORD = "Load", "manager", "a made-up password"


def create(site: Site, annotators: int, drafts_each: int = 5) -> dict[str, Any]:
    """Give the project's id, the manager's session, and each annotator's session and annotation ids."""
    names = [f"annotator-{number}" for number in range(annotators)] * drafts_each
    documents = [document(number, [name], "draft") for number, name in enumerate(names)]
    return _create(site, documents, names[:annotators])


def create_queue(site: Site, annotators: int, texts: Sequence[str]) -> dict[str, Any]:
    """The same, for a project whose documents nobody has begun."""
    documents = [{"id": f"text-{number}", "text": text} for number, text in enumerate(texts)]
    return _create(site, documents, [f"annotator-{number}" for number in range(annotators)])


def _create(site: Site, documents: list[dict[str, Any]], names: list[str]) -> dict[str, Any]:
    site.run("import_corpus", PROJECT, write_corpus(site.home.with_name(f"{site.home.name}.json"), documents))
    return dict(json.loads(site.python("-m", __name__, *names).stdout))


def _sign_everyone_in(names: list[str]) -> dict[str, Any]:
    from django.test import Client

    from annotator.models import Membership, Project, User
    from annotator.ops import database

    def session(user: User) -> str:
        client = Client()
        client.force_login(user)
        return client.cookies["tdag_session"].value

    database.prepare()
    project = Project.objects.get(name=PROJECT)
    manager = User.objects.create_superuser(MANAGER, password=PASSWORD)
    for name in names:
        User.objects.get_or_create(username=name)
    User.objects.update(password=manager.password, is_active=True)
    annotators = []
    for user in User.objects.exclude(pk=manager.pk):
        Membership.objects.get_or_create(project=project, user=user)
        annotators.append({"session": session(user), "annotations": [*user.annotations.values_list("pk", flat=True)]})
    return {"project": project.pk, "manager": session(manager), "annotators": annotators}


if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
    django.setup()
    json.dump(_sign_everyone_in(sys.argv[1:]), sys.stdout)
