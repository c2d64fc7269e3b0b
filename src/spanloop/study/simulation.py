"""One arm and seed: a campaign's loop in memory. Without EDA it needs only torch, transformers and numpy."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import numpy as np

from spanloop.example import passage_key
from spanloop.sampling import Pool, select
from spanloop.study.arm import Arm, Data
from spanloop.study.learner import Bar, FirstRound, Learner, no_bar
from spanloop.study.record import Round, read_rounds, write_rounds


def simulate(
    arm: Arm, data: Data, seed: int, path: Path, bar: Bar = no_bar, shared: FirstRound | None = None
) -> Iterator[Round]:
    """Run the rounds that the file lacks, and yield each one once it is saved."""
    rounds = read_rounds(path)
    with Learner(arm, data, seed, [one.picks for one in rounds if one.picks], bar) as learner:

        def finish(picks: list[int]) -> Round:
            scores = learner.first_f1(shared) if shared and not rounds else learner.f1()
            rounds.append(Round(sum(map(len, learner.batches)), picks, scores))
            write_rounds(path, rounds)
            return rounds[-1]

        if not rounds and learner.trained().answers_questions:
            yield finish([])
        for goal in arm.goals[len(learner.batches) :]:
            picks = _next_batch(arm, data, learner, goal, rounds[-1] if rounds else None)
            if not picks:
                break
            learner.batches.append(picks)
            yield finish(picks)


def _next_batch(arm: Arm, data: Data, learner: Learner, goal: int, last: Round | None) -> list[int]:
    taken = [place for batch in learner.batches for place in batch]
    keys = np.delete(np.arange(len(data.pool)), taken)
    if arm.takes_all(goal, data):  # Near-duplicates too.
        return list(keys.tolist())
    contexts = np.array([passage_key(example.context) for example in data.pool])
    asked = Counter(contexts[taken].tolist())
    picks = select(
        Pool(keys, contexts[keys], asked, lambda keys: [data.pool[key].without_answers() for key in keys]),
        goal - len(taken),
        # From a cold start all arms share their first batch, `context` too, which pairs their curves.
        strategy=arm.strategy if last else "random",
        seed=learner.seed_for("sample", len(learner.batches)),
        predict=learner.rank,
        competence=fmean(last.f1["test"]) if last else None,
        per_context=arm.per_context,
        max_contexts=arm.max_contexts,
        candidates=arm.candidates,
    )
    return [pick.key for pick in picks]
