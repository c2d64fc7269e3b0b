"""The Python API inside other programs, each in a process of its own with no Prefect server to start from."""

import subprocess
import sys

import pytest
from ops.processes import environment, prefect_rows

pytestmark = pytest.mark.servers

TASKS = "SELECT state_type, count(*) FROM task_run WHERE name LIKE 'fine_tune%' GROUP BY 1"


def run_script(folder, script, **variables):
    (folder / "script.py").write_text(script)
    variables = environment(PREFECT_HOME=str(folder / "prefect-home"), **variables)
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=folder, env=variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def test_campaigns_run_again_and_again_in_an_event_loop_and_leave_the_process_as_it_was(
    new_project, tmp_path
):
    one, other = new_project("one"), new_project("other")
    script = """
import asyncio, logging, os
import datasets, mlflow, prefect.main, transformers
from prefect.settings import get_current_settings
import spanloop

def process():
    handlers = [handler.level for handler in logging.root.handlers]
    bars = transformers.logging.is_progress_bar_enabled()
    ours = {name: value for name, value in os.environ.items() if name.startswith(("PREFECT", "MLFLOW", "HF"))}
    return ours, get_current_settings().api.url, handlers, logging.getLogger("mlflow").level, bars

async def notebook():
    one, other = spanloop.Campaign("one"), spanloop.Campaign("other")
    before = process()
    assert [len(campaign.run(rounds=1).rounds) for campaign in (one, other, one)] == [1, 1, 2]
    assert one.champion().answer("Who called?", "The nurse called.").text
    assert process() == before, (process(), before)

asyncio.run(notebook())
from prefect.server.utilities.messaging.memory import METRICS
assert all(n["published"] == n["consumed"] for n in METRICS.values()), "A stopped server's queue still fills."
"""
    done = run_script(tmp_path, script)
    assert (done.stdout, done.stderr) == ("", "")
    assert (prefect_rows(one, TASKS), prefect_rows(other, TASKS)) == ([("COMPLETED", 2)], [("COMPLETED", 1)])
    assert prefect_rows(one, "SELECT state_type FROM flow_run") == [("COMPLETED",)] * 2
    assert prefect_rows(one, "SELECT count(*) FROM artifact") == [(2,)]


def test_a_run_leaves_the_root_logger_to_the_program(project):
    script = """
import logging, spanloop
spanloop.Campaign().run(rounds=1)
logging.basicConfig(level="INFO", format="mine: %(message)s")
logging.info("hello")
"""
    assert run_script(project.folder, script).stderr == "mine: hello\n"


def test_in_a_users_flow_a_campaign_is_a_subflow_on_the_users_server(new_project, tmp_path):
    alone, inner = new_project("alone", tracking=False), new_project("inner", tracking=False)
    script = """
import spanloop
assert spanloop.Campaign("alone").run().state == "stopped"  # Its server must not outlast it.

from prefect import flow, get_client, task

@task
def second_round():
    return spanloop.Campaign("inner").run().labels

@flow
async def nightly():
    return spanloop.Campaign("inner").run(rounds=1).labels, second_round()

import asyncio
assert asyncio.run(nightly()) == (10, 20)
with get_client(sync_client=True) as client:
    runs = client.read_flow_runs()
print(sorted((run.parent_task_run_id is not None, run.state_name) for run in runs))
"""
    done = run_script(tmp_path, script, PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS="200")
    assert done.stdout == "[(False, 'Completed'), (True, 'Completed'), (True, 'Completed')]\n"
    assert "Round 2: 20 labels" in done.stderr
    assert "Flow run" in done.stderr  # The user's flow logs as it always did.
    assert (alone.folder / "workspace" / "prefect").exists()
    assert not (inner.folder / "workspace" / "prefect").exists()
