import shutil

import pytest
from campaigns import Project
from mirrors import add_models, mirrored


@pytest.fixture(scope="session")
def three_rounds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mirrored")
    project = Project(folder, "no-model", None).set(name="notes", ledger="sqlite:///workspace/ledger.db")
    project.set(labels={"cost_per_label": 0.5}, stop={"max_labels": 100}, sampling={"strategy": "random"})
    mirrored(add_models(project, 30, 50, 50))
    return project


@pytest.fixture
def copy(three_rounds, tmp_path, capsys):
    """A copy of a workspace whose three rounds are in MLflow. So every test also shows that a copy works."""
    project = Project(tmp_path, "no-model", capsys).set(**three_rounds.settings)
    shutil.copytree(three_rounds.folder / "workspace", tmp_path / "workspace")
    return project
