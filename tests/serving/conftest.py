import shutil

import pytest
from campaigns import Project

from spanloop import Campaign


@pytest.fixture(scope="session")
def packaged(tmp_path_factory, tiny_model, prefect_server):
    """A stopped campaign that bought its test set, with its package in the folder `package`."""
    project = Project(tmp_path_factory.mktemp("packaged"), tiny_model, None)
    project.set(test=None, tracking=False, model={"max_length": 64}, stop={"max_labels": 30})
    project.set(ledger="sqlite:///workspace/ledger.db")
    campaign = Campaign(project.file)
    campaign.run()
    campaign.package(project.folder / "package")
    return project


@pytest.fixture
def copy(packaged, tmp_path, capsys):
    project = Project(tmp_path, "no-model", capsys).set(**packaged.settings)
    for name in ("workspace", "package"):
        shutil.copytree(packaged.folder / name, tmp_path / name)
    return project
