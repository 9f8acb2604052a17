"""Real servers. With DATABASE_URL set, each site gets a database of its own on that PostgreSQL."""

import os
import shutil
import uuid
from contextlib import ExitStack
from urllib.parse import urlsplit

import psycopg
import pytest

from benchmarks.site import study
from benchmarks.site.server import Site

POSTGRESQL = os.environ.get("DATABASE_URL")


def administer(statement):
    with psycopg.connect(POSTGRESQL, autocommit=True) as connection:
        connection.execute(statement)


def new_database(cleanup, template="template1"):
    name = f"tdag_{uuid.uuid4().hex}"
    administer(f"CREATE DATABASE {name} TEMPLATE {template}")
    cleanup.callback(administer, f"DROP DATABASE {name} WITH (FORCE)")
    return urlsplit(POSTGRESQL)._replace(path=f"/{name}").geturl()


@pytest.fixture
def postgresql():
    if not POSTGRESQL:
        pytest.skip("needs PostgreSQL: .ci/postgres runs this")


@pytest.fixture
def sqlite():
    if POSTGRESQL:
        pytest.skip("tried in the run on SQLite")


@pytest.fixture
def new_site(tmp_path):
    """Makes sites with nothing in them, and ends their processes afterwards."""
    with ExitStack() as cleanup:

        def make(template="template1", **variables):
            if POSTGRESQL and "DATABASE_URL" not in variables:
                variables["DATABASE_URL"] = new_database(cleanup, template)
            return cleanup.enter_context(Site(tmp_path / uuid.uuid4().hex[:8], **variables))

        yield make


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    with ExitStack() as cleanup:
        site = Site(
            tmp_path_factory.mktemp("original") / "site", DATABASE_URL=new_database(cleanup) if POSTGRESQL else ""
        )
        yield site, study.create(site, annotators=4, drafts_each=2)


@pytest.fixture
def people(original):
    """The project and the signed-in people of `site`."""
    return original[1]


@pytest.fixture
def site(new_site, original):
    """A site with a study in it, not yet started."""
    site = new_site(template=urlsplit(original[0].variables["DATABASE_URL"]).path.lstrip("/"))
    shutil.copytree(original[0].home, site.home)
    return site
