"""Mirror the ledger's champion in the model registry."""

import shutil
from collections.abc import Mapping

from mlflow import MlflowClient
from mlflow.entities import Run
from mlflow.entities.model_registry import ModelVersion, RegisteredModel

from spanloop.campaign import checkpoints
from spanloop.campaign.state import State
from spanloop.core.example import digest
from spanloop.ledger.rounds import Round
from spanloop.tracking.client import files_at, has_file
from spanloop.tracking.packaging import MARK, upload
from spanloop.tracking.runs import KEY_TAG, flat, round_key
from spanloop.tracking.store import ALIAS, CAMPAIGN_TAG, Store, weights

WEIGHTS_TAG, THRESHOLDS_TAG = "spanloop.weights", "spanloop.thresholds"
REMOVED = "Its files were removed when another round became the champion."


class Registry:
    def __init__(self, client: MlflowClient, store: Store, state: State) -> None:
        self._client, self._store, self._state = client, store, state
        self._name, self._uid = state.config.name, state.facts.uid
        self._prefix = f"model-{self._uid[:8]}-"  # Of this campaign's model folders.

    @property
    def spare_name(self) -> str | None:
        """The name that the model was registered under, if another campaign has this one's."""
        return None if self._name == self._state.config.name else self._name

    def write(self, run_of_round: Mapping[int, Run]) -> bool:
        """Register the champion. False: its weights are neither in MLflow nor on this disk."""
        client, champion = self._client, self._state.curve.served
        spare = f"{self._name}-{self._uid[:8]}"
        if self._find(spare) or not self._claim(self._name):
            self._name = spare
            self._claim(spare)
        ours = f"name = '{self._name}' AND tags.`{CAMPAIGN_TAG}` = '{self._uid}'"
        versions = [version for version in client.search_model_versions(ours) if not self._erase(version)]
        # A refit has no run of its own.
        run = run_of_round.get(champion.of_round or champion.id) if champion else None
        if champion is None or run is None:  # It is about to be chosen again.
            return True

        of_champion = [version for version in versions if version.tags[KEY_TAG] == round_key(champion)]
        current = self._version(champion, run, of_champion)
        if current is None:
            return False
        aliased = client.get_registered_model(self._name).aliases.get(ALIAS)
        if str(aliased) != str(current.version):
            client.set_registered_model_alias(self._name, ALIAS, current.version)
        for version in of_champion:
            if version is not current:  # The round has other weights or thresholds now.
                client.delete_model_version(self._name, version.version)
        if self._store.artifacts:
            self._keep_only(current, versions)
        return True

    def _version(self, champion: Round, run: Run, of_champion: list[ModelVersion]) -> ModelVersion | None:
        checkpoint = checkpoints.folder(self._state.config, champion)
        on_disk, thresholds = weights(checkpoint), self._state.curve.promise.thresholds
        flags = digest(thresholds)[:8]
        # A worker with an empty disk has no weights to compare.
        fitting = [version for version in of_champion if on_disk in (None, version.tags[WEIGHTS_TAG])]
        fitting = [version for version in fitting if version.tags.get(THRESHOLDS_TAG) == flags]
        for version in fitting:
            if has_file(self._client, str(version.source), MARK):
                return version
        if not checkpoints.is_whole(checkpoint):
            return None
        source = f"{run.info.artifact_uri}/{self._prefix}{on_disk}-{flags}"
        upload(checkpoint, thresholds, files_at(self._client, source))
        refitted = champion.role == "refit"
        description = f"Round {champion.number}, trained on {champion.labels:,} labels."
        if refitted:
            description += " They include the test labels, and the run's scores are its twin's without them."
        if again := next((version for version in fitting if version.source == source), None):
            self._client.update_model_version(self._name, again.version, description)
            return again
        tags: dict[str, object] = {
            CAMPAIGN_TAG: self._uid,
            KEY_TAG: round_key(champion),
            WEIGHTS_TAG: on_disk,
            THRESHOLDS_TAG: flags,
        }
        tags |= {"round": champion.number, "labels": champion.labels, "refitted": refitted}
        tags |= {"data.labels": champion.basis} | flat(champion.fingerprints, "data.")
        tags |= flat(champion.settings, "model.")
        return self._client.create_model_version(
            self._name, source, run.info.run_id, tags, description=description
        )

    def _find(self, name: str) -> RegisteredModel | None:
        models = self._client.search_registered_models(f"name = '{name}'")  # Our names hold no quotes.
        return models[0] if models else None

    def _claim(self, name: str) -> bool:
        """Make a registered model this campaign's, unless another campaign has it."""
        model = self._find(name)
        if model is None:
            self._client.create_registered_model(name, {CAMPAIGN_TAG: self._uid})
            return True
        if CAMPAIGN_TAG in model.tags:
            return bool(model.tags[CAMPAIGN_TAG] == self._uid)
        # Without the tag, it belongs to the campaign whose version is being served.
        served = model.aliases.get(ALIAS)
        if (
            served
            and self._client.get_model_version(name, served).tags.get(CAMPAIGN_TAG, self._uid) != self._uid
        ):
            return False
        self._client.set_registered_model_tag(name, CAMPAIGN_TAG, self._uid)
        return True

    def _erase(self, version: ModelVersion) -> bool:
        """Delete it if it was trained on a question that is now forgotten: a model can give that back."""
        curve = self._state.curve
        if version.tags[KEY_TAG] not in {round_key(curve.round(i)) for i in curve.learned_erased}:
            return False
        files_at(self._client, str(version.source)).delete_artifacts()
        self._client.delete_model_version(self._name, version.version)
        return True

    def _keep_only(self, current: ModelVersion, versions: list[ModelVersion]) -> None:
        """Delete older versions' weights from this disk. A server keeps them, to roll back to."""
        assert self._store.artifacts
        for folder in self._store.artifacts.glob(f"*/*/artifacts/{self._prefix}*"):
            if folder.as_uri() != current.source:
                shutil.rmtree(folder)
        for version in versions:
            if version.tags[KEY_TAG] != current.tags[KEY_TAG] and REMOVED not in (version.description or ""):
                description = f"{version.description} {REMOVED}"
                self._client.update_model_version(self._name, version.version, description)
