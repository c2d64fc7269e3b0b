"""The colours of runs in MLflow's charts. Runs that are drawn together differ, and a user's choice stays."""

from collections import Counter
from collections.abc import Mapping

from mlflow import MlflowClient

from spanloop.core.colours import COLOURS

COLOUR_TAG = "mlflow.runColor"  # MLflow's UI writes it too.
GIVEN_TAG = "spanloop.colour"  # What we last put there.
RETIRED_COLOUR = "#999999"


def colour_tags(
    client: MlflowClient, experiment_id: str, earlier: Mapping[str, str], wanted: str | None = None
) -> dict[str, str]:
    """Colour a run. `earlier` holds the tags that it has, or that the run had which it replaces.

    It gets the `wanted` colour if no other run has that, and else the one that the fewest have.
    """
    given = [earlier[GIVEN_TAG]] if GIVEN_TAG in earlier else [COLOURS[0], RETIRED_COLOUR]
    if COLOUR_TAG in earlier and earlier[COLOUR_TAG] not in given:
        return {COLOUR_TAG: earlier[COLOUR_TAG], GIVEN_TAG: "none"}
    colour = RETIRED_COLOUR if wanted == RETIRED_COLOUR else earlier.get(GIVEN_TAG)
    if colour is None or (colour == RETIRED_COLOUR and wanted != RETIRED_COLOUR):
        others = client.search_runs([experiment_id], f"tags.`{COLOUR_TAG}` LIKE '#%'")
        used = Counter(run.data.tags[COLOUR_TAG] for run in others)
        # Each experiment begins at another colour, since campaigns are also overlaid across experiments.
        first = (int(experiment_id) - 1) % len(COLOURS) if experiment_id.isdecimal() else 0
        choices = [*filter(None, [wanted]), *COLOURS[first:], *COLOURS[:first]]
        colour = min(choices, key=lambda choice: used[choice])
    return {COLOUR_TAG: colour, GIVEN_TAG: colour}
