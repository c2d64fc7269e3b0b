"""Mirror the ledger's champion and student in the model registry."""

import shutil
from collections.abc import Mapping

from mlflow import MlflowClient
from mlflow.entities import Run
from mlflow.entities.model_registry import ModelVersion, RegisteredModel

from spanloop.campaign import checkpoints
from spanloop.campaign.state import State
from spanloop.campaign.student import student_promise
from spanloop.core.example import digest
from spanloop.core.review import Thresholds
from spanloop.ledger.rounds import Round
from spanloop.tracking.client import files_at, has_file
from spanloop.tracking.packaging import MARK, upload
from spanloop.tracking.runs import KEY_TAG, flat, round_key
from spanloop.tracking.store import ALIAS, CAMPAIGN_TAG, STUDENT_ALIAS, Store, weights

WEIGHTS_TAG, THRESHOLDS_TAG = "spanloop.weights", "spanloop.thresholds"
REMOVED = "Its files were removed when another model took its place."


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
        """Register them. False: the champion's weights are neither in MLflow nor on this disk."""
        client, champion = self._client, self._state.curve.served
        spare = f"{self._name}-{self._uid[:8]}"
        if self._find(spare) or not self._claim(self._name):
            self._name = spare
            self._claim(spare)
        ours = f"name = '{self._name}' AND tags.`{CAMPAIGN_TAG}` = '{self._uid}'"
        versions = [version for version in client.search_model_versions(ours) if not self._erase(version)]
        curve, current = self._state.curve, []
        # A refit has no run of its own.
        run = run_of_round.get(champion.of_round or champion.id) if champion else None
        has_champion = run is not None  # Else it is about to be chosen again.
        if champion and run:
            if (version := self._register(ALIAS, champion, run, curve.promise.thresholds, versions)) is None:
                return False
            current.append(version)
        if student := curve.student:
            thresholds, run = student_promise(self._state, student).thresholds, run_of_round[student.round.id]
            current += filter(None, [self._register(STUDENT_ALIAS, student.round, run, thresholds, versions)])
        elif STUDENT_ALIAS in client.get_registered_model(self._name).aliases:
            client.delete_registered_model_alias(self._name, STUDENT_ALIAS)
        if self._store.artifacts and has_champion:
            self._keep_only(current, versions)
        return True

    def _register(
        self, alias: str, round_: Round, run: Run, thresholds: Thresholds, versions: list[ModelVersion]
    ) -> ModelVersion | None:
        """Give a model a version and an alias. None: its weights are neither in MLflow nor on this disk."""
        of_round = [version for version in versions if version.tags[KEY_TAG] == round_key(round_)]
        current = self._version(round_, run, thresholds, of_round)
        if current is None:
            return None
        aliased = self._client.get_registered_model(self._name).aliases.get(alias)
        if str(aliased) != str(current.version):
            self._client.set_registered_model_alias(self._name, alias, current.version)
        for version in of_round:
            if version is not current:  # The round has other weights or thresholds now.
                self._client.delete_model_version(self._name, version.version)
        return current

    def _version(
        self, round_: Round, run: Run, thresholds: Thresholds, of_round: list[ModelVersion]
    ) -> ModelVersion | None:
        checkpoint = checkpoints.folder(self._state.config, round_)
        on_disk = weights(checkpoint)
        flags = digest(thresholds)[:8]
        # A worker with an empty disk has no weights to compare.
        fitting = [version for version in of_round if on_disk in (None, version.tags[WEIGHTS_TAG])]
        fitting = [version for version in fitting if version.tags.get(THRESHOLDS_TAG) == flags]
        for version in fitting:
            if has_file(self._client, str(version.source), MARK):
                return version
        if not checkpoints.is_whole(checkpoint):
            return None
        source = f"{run.info.artifact_uri}/{self._prefix}{on_disk}-{flags}"
        upload(checkpoint, thresholds, files_at(self._client, source))
        refitted = round_.role == "refit"
        description = f"Round {round_.number}, trained on {round_.labels:,} labels."
        if round_.role == "student":
            taught = f"{len(round_.machine_labels):,} answers of its teacher"
            description = f"A student, trained on {taught} and {round_.labels:,} labels."
        if refitted:
            description += " They include the test labels, and the run's scores are its twin's without them."
        if again := next((version for version in fitting if version.source == source), None):
            self._client.update_model_version(self._name, again.version, description)
            return again
        tags: dict[str, object] = {
            CAMPAIGN_TAG: self._uid,
            KEY_TAG: round_key(round_),
            WEIGHTS_TAG: on_disk,
            THRESHOLDS_TAG: flags,
        }
        tags |= {"round": round_.number, "labels": round_.labels, "refitted": refitted}
        tags |= {"data.labels": round_.basis} | flat(round_.fingerprints, "data.")
        tags |= flat(round_.settings, "model.")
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
        if version.tags[KEY_TAG] not in {
            round_key(r) for r in curve.with_models if r.id in curve.learned_erased
        }:
            return False
        files_at(self._client, str(version.source)).delete_artifacts()
        self._client.delete_model_version(self._name, version.version)
        return True

    def _keep_only(self, current: list[ModelVersion], versions: list[ModelVersion]) -> None:
        """Delete older versions' weights from this disk. A server keeps them, to roll back to."""
        assert self._store.artifacts
        for folder in self._store.artifacts.glob(f"*/*/artifacts/{self._prefix}*"):
            if folder.as_uri() not in {version.source for version in current}:
                shutil.rmtree(folder)
        keys = {version.tags[KEY_TAG] for version in current}
        for version in versions:
            if version.tags[KEY_TAG] not in keys and REMOVED not in (version.description or ""):
                description = f"{version.description} {REMOVED}"
                self._client.update_model_version(self._name, version.version, description)
