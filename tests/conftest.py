import os
from pathlib import Path

import pytest

from spanloop.core.environment import set_defaults

pytest_plugins = ["postgres"]

set_defaults({"OMP_NUM_THREADS": "1"})  # Tests run side by side.
# Tests must never reach the servers of whoever runs them.
for name in (
    "PREFECT_API_URL",
    "PREFECT_API_KEY",
    "MLFLOW_TRACKING_URI",
    "MLFLOW_REGISTRY_URI",
    "SPANLOOP_LEDGER",
    "SPANLOOP_PAGE_TOKEN",
    "SPANLOOP_ASSISTANT_KEY",
    "PREFECT_API_AUTH_STRING",
    "MLFLOW_TRACKING_TOKEN",
    "MLFLOW_TRACKING_USERNAME",
    "MLFLOW_TRACKING_PASSWORD",
    "LABEL_STUDIO_URL",
    "LABEL_STUDIO_API_KEY",
):
    os.environ.pop(name, None)


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets that docs/development.md lists."""
    folder = os.environ.get("SPANLOOP_DATA")
    if not folder:
        pytest.skip("SPANLOOP_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    from tiny import tiny_bert

    return tiny_bert(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def tiny_reader(tmp_path_factory):
    """A checkpoint that counts as answering questions already."""
    from tiny import tiny_bert

    return tiny_bert(tmp_path_factory.mktemp("tiny-reader"), answers_questions=True)


@pytest.fixture(scope="session")
def prefect_server(tmp_path_factory):
    """One embedded server for all runs in this process."""
    from spanloop.flows.engine import prefect_engine

    with prefect_engine(tmp_path_factory.mktemp("prefect")):
        yield


@pytest.fixture(autouse=True)
def prefect_only_on_request(request, monkeypatch):
    """A test must not depend on whether an earlier one has started the server."""
    if "prefect_server" not in request.fixturenames:
        monkeypatch.delenv("PREFECT_API_URL", raising=False)
        monkeypatch.delenv("PREFECT_API_AUTH_STRING", raising=False)


@pytest.fixture
def unstarted(tmp_path, capsys):
    """A project for tests that run no flow: it loads neither Prefect nor a model."""
    from campaigns import Project

    return Project(tmp_path, "no-model", capsys)


@pytest.fixture
def quick(unstarted, monkeypatch):
    """A project whose runs take no time: they have no Prefect, no MLflow and a stand-in for the model."""
    from sequences.stand_in import StandIns

    StandIns(monkeypatch)
    return unstarted.set(tracking=False)


@pytest.fixture
def tracked_project(tmp_path, capsys, tiny_model, prefect_server):
    from campaigns import Project

    return Project(tmp_path, tiny_model, capsys)


@pytest.fixture
def project(tracked_project):
    """A project that runs for real, but without MLflow, which takes seconds to set up."""
    return tracked_project.set(tracking=False)
