"""One run a curve, and under it one a round.

Runs are found by their tags, and a run's last write is a digest of what it holds. So whatever a kill leaves
half done is finished by the next call, and what is complete is not touched.
"""

import html
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, Run, RunTag

from spanloop.campaign.briefing import briefing
from spanloop.campaign.curve import Point
from spanloop.campaign.errors import ErrorAnalysis
from spanloop.campaign.headline import headline
from spanloop.campaign.situation import verdict_sentences
from spanloop.campaign.state import State
from spanloop.campaign.student import student_status
from spanloop.core.example import TEST, digest
from spanloop.ledger.rounds import Round
from spanloop.tracking import metrics
from spanloop.tracking.client import files_at, has_file
from spanloop.tracking.colours import RETIRED_COLOUR, colour_tags
from spanloop.tracking.metrics import Series
from spanloop.tracking.report import documents
from spanloop.tracking.store import CAMPAIGN_TAG, REPORT

KEY_TAG, WRITTEN_TAG = "spanloop.key", "spanloop.written"
DESCRIPTION, PARENT = "mlflow.note.content", "mlflow.parentRunId"
RETIRED = "An earlier curve: the model's settings or the test set have changed since."


def round_key(round_: Round) -> str:
    return digest(round_.id, round_.opened_at)  # A ledger restored from a backup uses an id again.


def markdown(text: str) -> str:
    """Escape text for a description. Names and currencies are the user's, and must not become markup."""
    return re.sub(r"[\\`*\[\]|#~]|(?<!\w)_|_(?!\w)", r"\\\g<0>", html.escape(text, quote=False))


def flat(settings: Mapping[str, Any], prefix: str) -> dict[str, str]:
    """Turn nested settings into MLflow's parameters, without those that are not set."""
    params: dict[str, str] = {}
    for name, value in settings.items():
        if isinstance(value, Mapping):
            params |= flat(value, f"{prefix}{name}.")
        elif value is not None:
            params[f"{prefix}{name}"] = str(value)
    return params


class Runs:
    def __init__(
        self, client: MlflowClient, experiment_id: str, state: State, errors: ErrorAnalysis | None
    ) -> None:
        self._errors = errors
        self._client, self._experiment_id, self._state = client, experiment_id, state
        self._found: dict[str, list[Run]] = {}  # By key; those that no call has claimed yet.
        self.of_round: dict[int, Run] = {}
        ours = f"tags.`{CAMPAIGN_TAG}` = '{state.facts.uid}'"
        for run in client.search_runs([experiment_id], ours, max_results=10_000):
            self._found.setdefault(run.data.tags[KEY_TAG], []).append(run)

    def write(self) -> str | None:
        """Write all curves and rounds. Returns the id of the current curve's run, if that has a point yet."""
        state, parents = self._state, {}
        for curve in dict.fromkeys(point.round.curve for point in state.curve.scored):
            parents[curve] = self._write_curve(curve, state.curve.points_on(curve)).info.run_id
        for point in state.curve.scored:
            self.of_round[point.round.id] = self._write_round(point, parents[point.round.curve])
        if student := state.curve.student:
            self.of_round[student.round.id] = self._write_student(student, parents.get(student.round.curve))
        self._settle_others()
        return parents.get(state.curve.key or "")

    def _write_curve(self, curve: str, points: Sequence[Point]) -> Run:
        state, first = self._state, points[0].round
        tags = {DESCRIPTION: RETIRED}
        if curve == state.curve.key:
            gained = headline(state.curve)
            sentences = [verdict_sentences(state), gained.sentence if gained else ""]
            tags = {DESCRIPTION: "\n\n".join(map(markdown, sentences))}
            # From the batches, since the campaign file says only how the next will be chosen.
            used = [batch.details.strategy for batch in state.labels.training_batches]
            tags["strategy"] = ", ".join(dict.fromkeys(used))
        key = curve + self._test_set_suffix(first)
        earlier = next((run.data.tags for run in self._found.get(key, [])), {})
        wanted = None if curve == state.curve.key else RETIRED_COLOUR
        tags |= colour_tags(self._client, self._experiment_id, earlier, wanted)
        settings = {
            name: value for name, value in first.settings.items() if name != "seed"
        }  # Rounds may differ in it.
        series, params = metrics.measured(state, points), flat(settings, "model.")
        extras = self._add_roi if curve == state.curve.key else None
        return self._write(key, state.config.name, points, series, params, tags, extras)

    def _write_round(self, point: Point, parent_id: str) -> Run:
        round_ = point.round
        params = {"labels": str(round_.labels)} | flat(round_.settings, "model.")
        params |= flat(round_.fingerprints, "data.") | flat(asdict(round_.spec), "spec.")
        params |= flat(asdict(round_.training), "training.") if round_.training else {}
        tags = {PARENT: parent_id, DESCRIPTION: markdown(round_.promotion or "")}
        name = f"round {round_.number}"
        return self._write(
            round_key(round_) + self._test_set_suffix(round_),
            name,
            [point],
            metrics.of_round(point),
            params,
            tags,
        )

    def _write_student(self, student: Point, parent_id: str | None) -> Run:
        round_, status = student.round, student_status(self._state)
        assert status and round_.training
        params = {"labels": str(round_.labels), "machine_labels": str(status.questions)}
        params |= flat(asdict(round_.spec), "spec.") | flat(asdict(round_.training), "training.")
        tags = {DESCRIPTION: markdown(status.sentence)} | ({PARENT: parent_id} if parent_id else {})
        name = f"student of {status.teacher}"
        return self._write(round_key(round_), name, [student], metrics.of_round(student), params, tags)

    def _test_set_suffix(self, round_: Round) -> str:
        """Give a model's scores on a later test set runs of their own, so that its earlier ones stay."""
        curve = self._state.curve
        return "" if curve.was_opened_on_this_test_set(round_) else f"-{curve.sets[TEST].identity}"

    def _write(
        self,
        key: str,
        name: str,
        points: Sequence[Point],
        series: Series,
        params: dict[str, str],
        tags: dict[str, str],
        add_extras: Callable[[Run], None] | None = None,
    ) -> Run:
        client = self._client
        in_report = (
            (self._state.config.stop, self._state.spending.so_far, briefing(self._state))
            if add_extras
            else None
        )
        written = digest(sorted(series.items()), sorted(tags.items()), in_report)
        candidates = self._found.pop(key, [])
        run = next((run for run in candidates if run.data.tags.get(WRITTEN_TAG) == written), None)
        whole = run and (not add_extras or has_file(client, run.info.artifact_uri, REPORT))
        logged: Series = series if run else {}
        for other in candidates:
            if run is None and _agrees(found := self._logged(other, series), series):
                run, logged = other, found
            elif other is not run:  # MLflow cannot take a point back, so the run gives way.
                client.delete_run(other.info.run_id)
        if run and whole:
            return run

        began, last = points[0].round.opened_at, points[-1].round
        identity = {CAMPAIGN_TAG: self._state.facts.uid, KEY_TAG: key}
        run = run or client.create_run(self._experiment_id, int(1000 * began), identity | tags, name)
        run_id = run.info.run_id
        client.set_terminated(run_id, end_time=int(1000 * (last.opened_at + last.seconds)))
        if add_extras:
            add_extras(run)
        client.log_batch(
            run_id,
            self._metrics({at: value for at, value in series.items() if at not in logged}, points),
            [Param(name, value) for name, value in params.items() if name not in run.data.params],
            [RunTag(name, value) for name, value in (tags | {WRITTEN_TAG: written}).items()],
            synchronous=True,
        )
        return run

    def _add_roi(self, run: Run) -> None:
        run_id = run.info.run_id
        logged = {metric.step for metric in self._client.get_metric_history(run_id, metrics.FORECAST)}
        forecasts = self._metrics(metrics.forecasts(self._state, logged), self._state.curve.points)
        self._client.log_batch(run_id, forecasts, synchronous=True)
        with documents(self._state, self._errors) as folder:
            files_at(self._client, run.info.artifact_uri).log_artifacts(str(folder))

    def _logged(self, run: Run, series: Series) -> Series:
        names = {name for name, _ in series} & run.data.metrics.keys()
        return {
            (name, metric.step): metric.value
            for name in names
            for metric in self._client.get_metric_history(run.info.run_id, name)
        }

    @staticmethod
    def _metrics(series: Series, points: Sequence[Point]) -> list[Metric]:
        times = {point.labels: int(1000 * point.round.opened_at) for point in points}
        return [Metric(name, value, times[labels], labels) for (name, labels), value in series.items()]

    def _settle_others(self) -> None:
        """Mark the runs on earlier test sets, so that none looks current or running."""
        for run in (run for runs in self._found.values() for run in runs):
            if run.info.status == "RUNNING":
                self._client.set_terminated(run.info.run_id)
            if PARENT not in run.data.tags and run.data.tags.get(DESCRIPTION) != RETIRED:
                self._client.set_tag(run.info.run_id, WRITTEN_TAG, "", synchronous=True)
                self._client.set_tag(run.info.run_id, DESCRIPTION, RETIRED, synchronous=True)


def _agrees(logged: Series, series: Series) -> bool:
    return all(at in series and math.isclose(value, series[at], abs_tol=1e-9) for at, value in logged.items())
