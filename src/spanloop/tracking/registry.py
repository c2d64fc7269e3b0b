"""Mirror the ledger's champion in the model registry."""

import shutil
from collections.abc import Mapping

from mlflow import MlflowClient
from mlflow.entities import Run
from mlflow.entities.model_registry import ModelVersion

from spanloop.campaign import OpenCampaign, checkpoints
from spanloop.campaign.state import State
from spanloop.ledger import forgetting, rounds
from spanloop.ledger.rounds import Round
from spanloop.tracking.client import files_at, has_file
from spanloop.tracking.packaging import MARK, upload
from spanloop.tracking.runs import KEY_TAG, flat, markdown, round_key
from spanloop.tracking.store import ALIAS, CAMPAIGN_TAG, Store, weights

WEIGHTS_TAG, LEFT_OUT_TAG = "spanloop.weights", "spanloop.labels_left_out"
REMOVED = "Its files were removed when another round became the champion."


class Registry:
    def __init__(self, client: MlflowClient, store: Store, campaign: OpenCampaign, state: State) -> None:
        self._client, self._store, self._campaign, self._state = client, store, campaign, state
        self._name, self._uid = state.config.name, state.facts.uid
        self._prefix = f"model-{self._uid[:8]}-"  # Of this campaign's model folders.
        with campaign.ledger.read() as db:
            blanked = forgetting.blanked(db)
        self._forgotten = {label.id for label in state.labels.history if label.question_id in blanked}

    def write(self, run_of_round: Mapping[int, Run]) -> bool:
        """Register the champion. False: its weights are neither in MLflow nor on this disk."""
        client, champion = self._client, self._state.curve.champion
        # A campaign's name holds no quotes.
        models = client.search_registered_models(f"name = '{self._name}'")
        if not models:
            client.create_registered_model(self._name)
        ours = f"name = '{self._name}' AND tags.`{CAMPAIGN_TAG}` = '{self._uid}'"
        versions = [version for version in client.search_model_versions(ours) if not self._erase(version)]
        if champion is None or champion.id not in run_of_round:  # It is about to be chosen again.
            return True

        of_champion = [version for version in versions if version.tags[KEY_TAG] == round_key(champion)]
        current = self._version(champion, run_of_round[champion.id], of_champion)
        if current is None:
            return False
        aliased = client.get_registered_model(self._name).aliases.get(ALIAS)
        if str(aliased) != str(current.version):
            client.set_registered_model_alias(self._name, ALIAS, current.version)
        for version in of_champion:
            if version is not current:  # The round was trained again, to other weights.
                client.delete_model_version(self._name, version.version)
        if self._store.artifacts:
            self._keep_only(current, versions)
        return True

    def _version(self, champion: Round, run: Run, of_champion: list[ModelVersion]) -> ModelVersion | None:
        checkpoint = checkpoints.folder(self._state.config, champion)
        on_disk = weights(checkpoint)
        # A worker with an empty disk has no weights to compare.
        fitting = [version for version in of_champion if on_disk in (None, version.tags[WEIGHTS_TAG])]
        for version in fitting:
            if has_file(self._client, str(version.source), MARK):
                return version
        if not checkpoints.is_whole(checkpoint):
            return None
        source = f"{run.info.artifact_uri}/{self._prefix}{on_disk}"
        upload(checkpoint, files_at(self._client, source))
        description = markdown(f"Round {champion.number}, trained on {champion.labels:,} labels.")
        if again := next((version for version in fitting if version.source == source), None):
            self._client.update_model_version(self._name, again.version, description)
            return again
        tags: dict[str, object] = {
            CAMPAIGN_TAG: self._uid,
            KEY_TAG: round_key(champion),
            WEIGHTS_TAG: on_disk,
        }
        tags |= {LEFT_OUT_TAG: self._left_out(champion), "round": champion.number, "labels": champion.labels}
        tags |= {"data.labels": champion.basis} | flat(champion.fingerprints, "data.")
        tags |= flat(champion.settings, "model.")
        return self._client.create_model_version(
            self._name, source, run.info.run_id, tags, description=description
        )

    def _erase(self, version: ModelVersion) -> bool:
        """Delete it if it was trained on a question that is now forgotten: a model can give that back."""
        round_ = next(
            (found for found in self._state.curve.rounds if round_key(found) == version.tags[KEY_TAG]), None
        )
        if round_ is None or self._left_out(round_) == int(version.tags[LEFT_OUT_TAG]):
            return False
        files_at(self._client, str(version.source)).delete_artifacts()
        self._client.delete_model_version(self._name, version.version)
        return True

    def _left_out(self, round_: Round) -> int:
        """How many of the round's labels were forgotten, so that a training now would go without them."""
        with self._campaign.ledger.read() as db:
            return (
                len(self._forgotten.intersection(rounds.label_ids(db, round_.id))) if self._forgotten else 0
            )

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
