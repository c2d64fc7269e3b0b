"""`kill -9` in every step and at random moments, all in one campaign, against one that nobody disturbs."""

import random
import signal
import time

import pytest
from ops.processes import Run, die, finish, outcome, prefect_rows, rows

pytestmark = pytest.mark.servers

# In the order in which a campaign first calls them. The ledger's functions return before their commit.
AFTER = [
    "spanloop.ledger.pool.add",
    "alembic.runtime.migration.HeadMaintainer.update_to_step",  # Of Prefect's new database.
    "spanloop.flows.runs.close_dead_run",  # The ledger does not know of this flow run yet.
    "spanloop.ledger.batches.open_batch",
    "spanloop.labels.oracle.answer",
    "spanloop.ledger.rounds.open_round",
    "spanloop.tasks.campaign.augment.fn",
    "torch.optim.AdamW.step",
    "transformers.PreTrainedModel.save_pretrained",  # Half a checkpoint: it has no tokenizer yet.
    "spanloop.campaign.checkpoints.write",
    "spanloop.ledger.rounds.save_evaluation",
    "spanloop.steps.promote.choose_champion",
    "mlflow.MlflowClient.create_run",
    "mlflow.MlflowClient.log_batch",
    "mlflow.MlflowClient.create_model_version",
    "spanloop.campaign.events._post",
    "spanloop.tasks.campaign.check_saturation.fn",
]
SETTINGS = {
    "sampling": {"strategy": "entropy"},
    "augment": {"eda": {"operations": ["swap", "delete"], "n_aug": 1}},
    "stop": {"max_labels": 60},
}


def tracked(project):
    store = project.folder / "workspace" / "mlflow.db"
    return {
        "runs": rows(store, "SELECT status FROM runs"),
        "points": rows(store, "SELECT key, step, value FROM metrics WHERE key LIKE 'f1/%' ORDER BY 1, 2"),
        "repeats": rows(store, "SELECT key FROM metrics GROUP BY run_uuid, key, step HAVING count(*) > 1"),
        "versions": rows(store, "SELECT version, status FROM model_versions ORDER BY version"),
        "aliases": rows(store, "SELECT alias, version FROM registered_model_aliases"),
    }


def test_a_campaign_that_is_killed_again_and_again_ends_like_an_undisturbed_one(new_project):
    calm, killed = new_project("calm", **SETTINGS), new_project("killed", **SETTINGS)
    finish(calm)

    for function in AFTER:
        finish(killed, after=function, then=die, code=-signal.SIGKILL)
    rng = random.Random(0)
    for _ in range(3):
        with Run(killed, "--rounds", "1") as run:
            run.until(lambda run=run: "Model:" in run.output)
            time.sleep(rng.uniform(0, 1.5))
    # All work is done by now, but Prefect shows the run as running.
    finish(killed, after="spanloop.tasks.campaign.leave_verdict.fn", then=die, code=-signal.SIGKILL)
    assert "Stop: max_labels" in finish(killed)

    assert outcome(killed) == outcome(calm)
    assert len(outcome(calm)["labels"]) == 60
    assert tracked(killed) == tracked(calm)
    assert tracked(calm)["points"] and tracked(calm)["versions"] and not tracked(calm)["repeats"]
    states = prefect_rows(killed, "SELECT state_type FROM flow_run UNION SELECT state_type FROM task_run")
    assert set(states) == {("COMPLETED",), ("CRASHED",)}
    promoted = prefect_rows(killed, "SELECT payload FROM events WHERE event = 'spanloop.model.promoted'")
    assert 0 < len(promoted) == len(set(promoted)) <= len(tracked(calm)["versions"])
    assert not list(killed.folder.glob("workspace/models/*/.draft-*"))
