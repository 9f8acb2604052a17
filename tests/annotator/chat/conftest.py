import pytest

from annotator.chat import choices, proposing, servers
from annotator.models import ChatServer
from tests.chat_server import KEY


@pytest.fixture
def server(db, stand_in):
    server = ChatServer(name="Ward GPU", address=stand_in.address, model="big", notice="Run by the hospital.")
    servers.save(server=server, key=KEY)
    return server


@pytest.fixture
def choose(cast, server):
    def choose(scope="ahead"):
        server.refresh_from_db()
        agreed = {"server_id": server.pk, "destination": server.destination, "scope": scope}
        choices.choose(project=cast.project, user=cast.manager, **agreed)

    return choose


@pytest.fixture
def ask(cast, run_jobs):
    """Does what the worker would do next, and gives the job, if one was due."""

    def ask():
        if job := proposing.start_if_due(project=cast.project):
            run_jobs()
            job.refresh_from_db()
        return job

    return ask
