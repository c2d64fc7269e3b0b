"""A simulation's model. It trains when it is asked for, so a resumed arm needs no checkpoint."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from copy import deepcopy
from dataclasses import dataclass, field, replace

from spanloop.augment import augment
from spanloop.example import Example, Question, short_hash
from spanloop.reader.evaluation import question_scores
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader
from spanloop.reader.prediction import Prediction, Progress, no_progress
from spanloop.reader.replay import warm_start
from spanloop.reader.training import train
from spanloop.study.arm import Arm, Data

# Opens a progress bar with this description.
Bar = Callable[[str], AbstractContextManager[Progress]]


def no_bar(description: str) -> AbstractContextManager[Progress]:
    return nullcontext(no_progress)


@dataclass
class FirstRound:
    """The latest first round that any arm ran. The arms of a seed begin alike, and need not repeat it."""

    key: object = None
    reader: Reader | None = None
    f1: dict[str, list[float]] = field(default_factory=dict)


class Learner(ExitStack):
    def __init__(self, arm: Arm, data: Data, seed: int, batches: list[list[int]], bar: Bar) -> None:
        super().__init__()
        self.batches = batches  # Places in the pool. The simulation appends to it.
        self._arm, self._data, self._seed, self._bar = arm, data, seed, bar
        self._reader: Reader | None = None
        self._learned = 0  # Of the batches.

    def seed_for(self, step: str, batch: int) -> int:
        return short_hash(self._seed, step, batch) % 2**32

    def rank(self, questions: Sequence[Question]) -> list[Prediction]:
        reader = self.trained()
        with self._bar("choosing") as progress:
            return predict(reader, questions, exact=False, progress=progress)

    def f1(self) -> dict[str, list[float]]:
        """Test set -> one score a question."""
        reader, scores = self.trained(), {}
        for test, examples in self._data.tests.items():
            with self._bar(f"scoring on {test}") as progress:
                predictions = predict(reader, [one.without_answers() for one in examples], progress=progress)
            scores[test] = (
                question_scores(examples, [one.text for one in predictions])[:, 1].round(1).tolist()
            )
        return scores

    def first_f1(self, shared: FirstRound) -> dict[str, list[float]]:
        """The same for the first round, from `shared` if that began as this arm does."""
        arm = self._arm
        training = (arm.recipe, arm.eda, self._seed, self.batches[0]) if self.batches else None
        key = (arm.model, arm.max_length, arm.device, training)
        if shared.reader and shared.key == key:
            self.close()
            # A copy, since a warm start trains it further.
            self._reader, self._learned = self.enter_context(deepcopy(shared.reader)), len(self.batches)
        else:
            shared.key, shared.f1, shared.reader = key, self.f1(), deepcopy(self.trained())
        return shared.f1

    def trained(self) -> Reader:
        """The model of all the batches so far."""
        arm = self._arm
        if self._reader is None or (0 < self._learned < len(self.batches) and not arm.warm):
            self._reader = self._load()
        while self._learned < len(self.batches):
            first, stop = (self._learned, self._learned + 1) if arm.warm else (0, len(self.batches))
            examples, recipe, seed = self._examples(first, stop), arm.recipe, self.seed_for("train", stop)
            if first:
                examples, recipe = warm_start(examples, self._examples(0, first), recipe, seed)
            variants = [] if arm.eda is None else augment(examples, **arm.eda, seed=seed)
            with self._bar("training") as progress:
                train(self._reader, examples, recipe, seed=seed, variants=variants, progress=progress)
            self._learned = stop
        return self._reader

    def _load(self) -> Reader:
        self.close()
        arm = self._arm
        reader = self.enter_context(Reader.load(arm.model, arm.device, arm.max_length, self._seed))
        # Until there are training labels to go by, the test set says whether "no answer" is an option.
        abstains = any(not example.gold_texts for example in self._data.tests["test"])
        reader.limits = replace(reader.limits, abstains=abstains)
        return reader

    def _examples(self, first: int, stop: int) -> list[Example]:
        places = sorted(place for batch in self.batches[first:stop] for place in batch)
        return [self._data.pool[place] for place in places]
