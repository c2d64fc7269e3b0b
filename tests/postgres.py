"""Under .ci/with-postgres, every test that has a project keeps its ledger in a new PostgreSQL database."""

import os
import subprocess
import uuid
from pathlib import Path

import pytest
from sqlalchemy import make_url

SERVER = os.environ.get("SPANLOOP_TEST_POSTGRES")


@pytest.fixture(scope="session")
def postgres_server():
    """That server's URL. Without one, it starts a server, and the test needs the marker `servers`."""
    if SERVER:
        yield SERVER
        return
    script = Path(__file__).parents[1] / ".ci" / "with-postgres"
    until_closed = [script, "sh", "-c", "echo $SPANLOOP_TEST_POSTGRES; cat"]
    with subprocess.Popen(until_closed, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        url = server.stdout.readline().strip()
        assert url, "PostgreSQL did not start"
        yield url


@pytest.fixture
def postgres(postgres_server, monkeypatch):
    """The URL of a new database, which SPANLOOP_LEDGER names too."""
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    url = make_url(postgres_server).set(database=name).render_as_string(hide_password=False)
    monkeypatch.setenv("SPANLOOP_LEDGER", url)
    with psycopg.connect(postgres_server, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        yield url
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(autouse=True)
def _ledger_on_postgres(request):
    if SERVER and {"unstarted", "project", "tracked_project"} & set(request.fixturenames):
        request.getfixturevalue("postgres")
