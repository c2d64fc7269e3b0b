"""A simulation's model. It is trained when it is asked for, so a resumed arm needs no checkpoint."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field

from spanloop.core.evaluation import question_scores
from spanloop.core.example import TEST, Example, Question
from spanloop.core.prediction import Prediction
from spanloop.core.reporting import progress_bar
from spanloop.core.spec import Spec
from spanloop.learner.choice import Validation
from spanloop.learner.examples import with_replay
from spanloop.learner.fit import fit
from spanloop.learner.specs import round_spec, step_seed
from spanloop.reader.cache import ReaderCache, StartingModel
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader
from spanloop.study.arm import Arm, GoldData


@dataclass
class SharedModels:
    """What one arm leaves to the next: the starting model, and its first round, which a seed's arms share."""

    cache: ReaderCache = field(default_factory=ReaderCache)
    first_key: object = None
    first_reader: Reader | None = None
    first_f1: dict[str, list[float]] = field(default_factory=dict)


class ArmModel:
    """The model of one arm and seed, on all the batches that it has so far."""

    def __init__(self, arm: Arm, data: GoldData, seed: int, title: str, shared: SharedModels) -> None:
        self.batches: list[list[int]] = []  # Places in the pool. The simulation appends to it.
        self._arm, self._data, self._seed, self._title, self._shared = arm, data, seed, title, shared
        self._reader: Reader | None = None
        self._fair_answers: dict[Question, Prediction] = {}  # To the questions that chose its settings.
        self._learned = 0  # Of the batches.

    def start(self) -> StartingModel:
        return self._shared.cache.start(self._arm.training.checkpoint, None, self._seed)

    def rank(self, questions: Sequence[Question]) -> list[Prediction]:
        reader = self._trained()
        with progress_bar(f"{self._title}: choosing") as progress:
            return predict(reader, questions, exact=False, progress=progress)

    def f1(self) -> dict[str, list[float]]:
        """Score every question of each test set."""
        reader, scores = self._trained(), {}
        for test, examples in self._data.tests.items():
            questions = [example.without_answers() for example in examples]
            rest = [question for question in questions if question not in self._fair_answers]
            with progress_bar(f"{self._title}: scoring on {test}") as progress:
                predictions = dict(zip(rest, predict(reader, rest, progress=progress), strict=True))
            predictions |= self._fair_answers
            answers = [predictions[question].text for question in questions]
            scores[test] = question_scores(examples, answers, self._data.language)[:, 1].round(4).tolist()
        return scores

    def first_f1(self) -> dict[str, list[float]]:
        """Score the first round, or take it over from an arm that began in the same way."""
        shared, spec = self._shared, self._spec(len(self.batches), warm=False)
        if self.batches:
            key: object = (spec, self._arm.device, self.batches[0])
        else:  # Without labels, no seed and no recipe has a bearing on the model.
            key = (spec.checkpoint, spec.max_length, self._arm.device)
        if shared.first_reader and shared.first_key == key:
            # A copy, since a warm start trains it further.
            self._reader, self._learned = deepcopy(shared.first_reader), len(self.batches)
        else:
            shared.first_f1 = self.f1()
            shared.first_key, shared.first_reader = key, deepcopy(self._trained())
        return shared.first_f1

    def close(self) -> None:
        if self._reader:
            self._reader.close()
            self._reader = None

    def _trained(self) -> Reader:
        """Train what is missing: one round on all batches, or with warm starts a round on each new one."""
        total = len(self.batches)
        while self._reader is None or self._learned < total:
            self._fit(min(self._learned + 1, total) if self._arm.training.warm else total)
        return self._reader

    def _fit(self, batches: int) -> None:
        warm = self._arm.training.warm and self._learned > 0
        if not warm:
            self.close()
        spec = self._spec(batches, warm)
        learned = self._examples(self._learned) if warm else []
        examples = with_replay(self._examples(batches), learned, spec.recipe, spec.seed)
        with progress_bar(f"{self._title}: training") as progress:
            fitted = fit(
                spec,
                examples,
                validation=Validation(self._data.tests[TEST], self._data.language),
                device=self._arm.device,
                cache=self._shared.cache,
                parent=self._reader,
                progress=progress,
            )
        self._reader, self._fair_answers, self._learned = fitted.reader, fitted.answers, batches

    def _spec(self, batches: int, warm: bool) -> Spec:
        return round_spec(
            self._arm.training,
            self.start(),
            seed=step_seed(self._seed, "train", batches),
            labels=sum(map(len, self.batches[:batches])),
            warm=warm,
        )

    def _examples(self, batches: int) -> list[Example]:
        places = sorted(place for batch in self.batches[:batches] for place in batch)
        return [self._data.pool[place] for place in places]
