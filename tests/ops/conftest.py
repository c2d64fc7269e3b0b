import pytest
from campaigns import Project


@pytest.fixture
def new_project(tmp_path, capsys, tiny_model):
    """Makes projects that run in processes of their own, each with its own Prefect server."""

    def make(name="project", **settings):
        (tmp_path / name).mkdir()
        return Project(tmp_path / name, tiny_model, capsys).set(name="notes", **settings)

    return make
