"""Make MLflow match the ledger. Seeing that it does already takes no import of MLflow."""

from functools import lru_cache, partial
from typing import Any

from spanloop import checkpoints
from spanloop.campaign import Campaign
from spanloop.console import progress_bar, warn
from spanloop.example import digest
from spanloop.ledger import Ledger, facts
from spanloop.state import State
from spanloop.tracking.store import Store, weights

FACT = "tracking"


def catch_up(campaign: Campaign, retrain: bool = True) -> None:
    """Hold the campaign's lock. With `retrain`, a champion whose weights are nowhere is trained again."""
    if campaign.config.tracking is None or not (state := campaign.state()).scored:
        return
    store, note = Store.of(campaign.config), state.facts.get(FACT, {})
    glance = partial(store.glance, uid=state.facts["uid"], model=state.config.name)
    if note.get("key") == _key(store, state) and glance(note["experiment"]) in (None, note["glance"]):
        return
    try:
        note = _write(campaign, store, state, retrain)
    except Exception as error:  # Each kind of store and of artifact storage raises its own.
        warning = f"Cannot update MLflow at {store.place}: {store.cause(error)}. A later run fills it in."
        _warn_once(campaign.ledger, warning)
        return
    note |= {"place": digest(store.place, store.experiment), "glance": glance(note["experiment"])}
    with campaign.ledger.write() as db:
        facts.put(db, FACT, note)


def _key(store: Store, state: State) -> str:
    """Single labels of an open batch are left out, so that a run that only waits for them stays quick."""
    config = state.config
    return digest(
        store.place,
        store.experiment,
        state.curve,
        state.scores_key,
        state.facts.get("champion"),
        state.champion and weights(checkpoints.folder(config, state.champion)),
        [(point.round.opened_at, point.cost) for point in state.scored],
        [batch.closed_at for batch in state.batches],
        state.free,
        config.stop,
        config.sampling,
        config.labels,
    )


def _write(campaign: Campaign, store: Store, state: State, retrain: bool) -> dict[str, Any]:
    with progress_bar("Updating MLflow"):
        from spanloop.tracking.client import connect

        client, experiment_id = connect(campaign.config)

        from spanloop.tracking.registry import Registry
        from spanloop.tracking.runs import Runs

        runs, registry = Runs(client, experiment_id, state), Registry(client, store, campaign, state)
        run_id = runs.write()
        whole = registry.write(runs.of_round)
    if not whole and retrain and state.champion:
        from spanloop import models

        models.checkpoint(campaign, state.champion)
        whole = registry.write(runs.of_round)
    return {"key": _key(store, state) if whole else None, "experiment": experiment_id, "run": run_id}


@lru_cache(maxsize=1)
def _warn_once(ledger: Ledger, warning: str) -> None:
    """A run tries again after each round, and says so once."""
    warn(warning)
