"""Make MLflow match the ledger. Seeing that it does already takes no import of MLflow."""

from dataclasses import replace
from functools import lru_cache

from spanloop.campaign import OpenCampaign, checkpoints
from spanloop.campaign.errors import ErrorAnalysis, analyse_errors
from spanloop.campaign.state import State
from spanloop.core.example import digest
from spanloop.core.reporting import progress_bar, warn
from spanloop.ledger import Ledger, facts
from spanloop.ledger.facts import Facts, Mirrored
from spanloop.tracking.store import Store, weights


def catch_up(campaign: OpenCampaign) -> bool:
    """Write to MLflow what it lacks. The caller holds the campaign's lock.

    Returns False if the registry needs the champion's weights and they are not on this disk. If MLflow is
    down, that is only a warning, and a later call fills it in.
    """
    if campaign.config.tracking is None or not (state := campaign.state()).curve.scores:
        return True
    store, last = Store.of(campaign.config), state.facts.tracking
    if last and last.key == _key(store, state) and _glance(store, state, last) in (None, last.glance):
        return True
    try:
        written = _write(
            store, state, analyse_errors(campaign, state) if state.curve.champion_point else None
        )
    except Exception as error:  # Each kind of store and of artifact storage raises its own.
        warning = f"Cannot update MLflow at {store.place}: {store.cause(error)}. A later run fills it in."
        _warn_once(campaign.ledger, warning)
        return True
    with campaign.ledger.write() as db:
        facts.update(db, Facts(tracking=replace(written, glance=_glance(store, state, written))))
    return written.key is not None


def _glance(store: Store, state: State, written: Mirrored) -> str | None:
    return store.glance(written.experiment, state.facts.uid, written.model or state.config.name)


def _key(store: Store, state: State) -> str:
    """Digest what MLflow shows."""
    config = state.config
    return digest(
        store.place,
        store.experiment,
        state.curve.key,
        state.curve.scores_key,
        state.curve.promotion,
        config.champion,
        state.curve.served and weights(checkpoints.folder(config, state.curve.served)),
        [refit.opened_at for refit in state.curve.refits],
        state.curve.student and weights(checkpoints.folder(config, state.curve.student.round)),
        state.spending.so_far.assistant,
        [(point.round.opened_at, point.cost) for point in state.curve.scored],
        [batch.closed_at for batch in state.labels.batches],
        len(state.labels.history),
        state.pool.free,
        config.stop,
        config.sampling,
        config.labels,
    )


def _write(store: Store, state: State, errors: ErrorAnalysis | None) -> Mirrored:
    """Write the runs and the registry."""
    with progress_bar("Updating MLflow"):
        from spanloop.tracking.client import connected
        from spanloop.tracking.registry import Registry
        from spanloop.tracking.runs import Runs

        with connected(state.config) as (client, experiment_id):
            runs = Runs(client, experiment_id, state, errors)
            run_id = runs.write()
            registry = Registry(client, store, state)
            key = _key(store, state) if registry.write(runs.of_round) else None
    return Mirrored(key, experiment_id, run_id, store.identity, None, registry.spare_name)


@lru_cache(maxsize=1)
def _warn_once(ledger: Ledger, warning: str) -> None:
    """Warn once in a run, though it tries again after each round."""
    warn(warning)
