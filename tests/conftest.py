import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--firefox", action="store_true", help="run the browser tests in Firefox instead of Chromium")


@pytest.fixture
def cast(db):
    from tests.cast import make_cast

    return make_cast()


@pytest.fixture
def signed_in(db):
    from django.test import Client

    def client_for(user):
        client = Client()
        client.force_login(user)
        return client

    return client_for


@pytest.fixture
def run_jobs(db):
    from annotator import jobs

    return jobs.run_queued


@pytest.fixture
def stand_in():
    from tests.chat_server import standing_in

    with standing_in() as server:
        yield server
