"""One arm and seed: a campaign's loop in memory. Without EDA it needs only torch, transformers and numpy."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import fmean

import numpy as np

from spanloop.core.example import TEST, passage_key
from spanloop.learner.specs import step_seed
from spanloop.sampling import Pool, select
from spanloop.study.arm import Arm, GoldData
from spanloop.study.models import ArmModel, SharedModels
from spanloop.study.record import SimulatedRound, read_rounds, write_rounds


def simulate(
    arm: Arm, data: GoldData, seed: int, path: Path, title: str = "", shared: SharedModels | None = None
) -> Iterator[SimulatedRound]:
    """Run the rounds that the file lacks, and yield each one once it is saved."""
    rounds = read_rounds(path)
    with closing(ArmModel(arm, data, seed, title, shared or SharedModels())) as model:
        model.batches += [one.picks for one in rounds if one.picks]

        def finish(picks: list[int]) -> SimulatedRound:
            scores = model.first_f1() if shared and not rounds else model.f1()
            rounds.append(SimulatedRound(sum(map(len, model.batches)), picks, scores))
            write_rounds(path, rounds)
            return rounds[-1]

        if not rounds and model.start().reader.answers_questions:
            yield finish([])
        for goal in arm.goals[len(model.batches) :]:
            picks = _next_batch(arm, data, seed, model, goal, rounds[-1] if rounds else None)
            if not picks:
                break
            model.batches.append(picks)
            yield finish(picks)


def _next_batch(
    arm: Arm, data: GoldData, seed: int, model: ArmModel, goal: int, last: SimulatedRound | None
) -> list[int]:
    taken = [place for batch in model.batches for place in batch]
    keys = np.delete(np.arange(len(data.pool)), taken)
    if arm.takes_all(goal, data):  # Near-duplicates too.
        return list(keys.tolist())
    contexts = np.array([passage_key(example.context) for example in data.pool])
    asked = Counter(contexts[taken].tolist())
    picks = select(
        Pool(keys, contexts[keys], asked, lambda keys: [data.pool[key].without_answers() for key in keys]),
        goal - len(taken),
        strategy=arm.strategy,
        seed=step_seed(seed, "sample", len(model.batches)),
        predict=model.rank if last else None,
        competence=fmean(last.f1[TEST]) if last else None,
        per_context=arm.per_context,
        max_contexts=arm.max_contexts,
        candidates=arm.candidates,
    )
    return [pick.key for pick in picks]
