"""Campaigns in MLflow, and what a user finds there."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
from invented import add_rounds

from spanloop.campaign import checkpoints
from spanloop.tracking import catch_up


def add_models(project, *scores):
    """Invented rounds. The last is the champion, and has a checkpoint of invented weights."""
    add_rounds(project, *scores)
    return invent_weights(project)


def invent_weights(project):
    def save(folder):
        folder.mkdir()
        (folder / "model.safetensors").write_bytes(os.urandom(64))

    state = project.state()
    checkpoints.write(checkpoints.folder(state.config, state.curve.champion), save)
    return project


def mirrored(project):
    with project.open() as campaign:
        catch_up(campaign)
    return Mirror(project)


class Mirror:
    def __init__(self, project):
        from mlflow import MlflowClient

        state = project.state()
        self.name = state.config.name
        self.uri = state.config.tracking.uri or f"sqlite:///{project.folder}/workspace/mlflow.db"
        self.client = MlflowClient(self.uri, self.uri)

    @property
    def experiment(self):
        return self.client.get_experiment_by_name(self.name).experiment_id

    def runs(self):
        return self.client.search_runs([self.experiment], order_by=["start_time"])

    @property
    def parent(self):
        (parent,) = [run for run in self.runs() if "mlflow.parentRunId" not in run.data.tags]
        return parent

    def series(self, name, run=None):
        history = self.client.get_metric_history((run or self.parent).info.run_id, name)
        return sorted((metric.step, metric.value) for metric in history)

    def files(self):
        from mlflow.artifacts import list_artifacts

        return {
            Path(file.path).name
            for file in list_artifacts(self.parent.info.artifact_uri, tracking_uri=self.uri)
        }

    def versions(self):
        return sorted(self.client.search_model_versions(), key=lambda version: int(version.version))

    @property
    def champion(self):
        return self.client.get_model_version_by_alias(self.name, "champion")

    def assert_matches(self, project):
        rounds, parent = project.status()["rounds"], self.parent
        assert self.series("f1/test") == [(row["labels"], row["f1"]["test"]) for row in rounds]
        children = [run for run in self.runs() if run.info.run_id != parent.info.run_id]
        assert [
            (run.info.run_name, run.data.tags["mlflow.parentRunId"], self.series("f1/test", run))
            for run in children
        ] == [
            (f"round {row['round']}", parent.info.run_id, [(row["labels"], row["f1"]["test"])])
            for row in rounds
        ]
        assert {run.info.status for run in self.runs()} == {"FINISHED"}
        assert "report.html" in self.files()
        assert self.champion.tags["round"] == str(project.state().curve.champion.number)
        registered = [version.tags["round"] for version in self.versions()]
        assert len(registered) == len(set(registered))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def mlflow_command(*arguments, port, folder, **environment):
    """`mlflow server` or `mlflow models serve`, until the block ends. Yields its address."""
    bin_folder, url = Path(sys.executable).parent, f"http://127.0.0.1:{port}"
    environment |= {
        "PATH": f"{bin_folder}:{os.environ['PATH']}",
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    }
    command = [
        bin_folder / "mlflow",
        *arguments,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--workers",
        "1",
    ]
    server = psutil.Popen(command, cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 180
        while not _is_healthy(url):
            assert server.poll() is None and time.monotonic() < deadline, "MLflow did not start"
            time.sleep(0.2)
        yield url
    finally:
        if server.poll() is None:
            for process in [*server.children(recursive=True), server]:
                process.kill()
            server.wait()


def _is_healthy(url):
    try:
        return httpx.get(f"{url}/health").is_success
    except httpx.TransportError:
        return False
