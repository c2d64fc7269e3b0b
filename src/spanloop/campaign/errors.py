"""Where the champion goes wrong on the test set: its scores by slice, and its mistakes by kind."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, get_args

import numpy as np

from spanloop.campaign.opening import OpenCampaign
from spanloop.campaign.state import State
from spanloop.core.errors import InputError
from spanloop.core.evaluation import question_scores
from spanloop.core.example import TEST, Example, question_key
from spanloop.core.question_words import question_word
from spanloop.data.row import as_text
from spanloop.ledger import rounds

FEWEST = 3  # Questions of a slice. Smaller slices are joined as `OTHERS`.
OTHERS, MISSING = "(others)", "(none)"
QUESTION = "question"
Z = 1.96

MistakeKind = Literal["wrong place", "wrong edges", "missed answer", "invented answer"]


@dataclass(frozen=True)
class Slice:
    by: str
    value: str
    questions: int
    f1: float
    f1_low: float  # A 95% interval.
    f1_high: float
    is_users: bool  # Its name or value is the user's text, which must not reach MLflow.


@dataclass(frozen=True)
class Mistake:
    id: str
    kind: MistakeKind
    question: str
    context: str
    answers: list[str]  # The right ones. Empty: there is none.
    predicted: str
    confidence: float
    f1: float
    columns: dict[str, Any]


@dataclass(frozen=True)
class ErrorAnalysis:
    round: int
    questions: int
    f1: float
    kinds: dict[MistakeKind, int]
    slices: list[Slice]  # The worst first.
    mistakes: list[Mistake]  # The most confident first.

    def to_dict(self) -> dict[str, Any]:
        """Give it as plain values, as `errors --json` prints them."""
        return asdict(self)


def analyse_errors(campaign: OpenCampaign, state: State, by: str | None = None) -> ErrorAnalysis:
    """Go through the champion's stored answers. No model runs. With `by`, only that column is sliced."""
    champion = state.curve.champion_point
    if champion is None:
        raise InputError("No champion has answered the current test set yet. Go on with `spanloop run`.")
    test_set = state.curve.sets[TEST]
    with campaign.ledger.read() as db:
        examples = test_set.examples(db)
        predictions = rounds.predictions(db, champion.round.id, test_set.identity)
    given = [predictions[str(question_key(example))] for example in examples]
    exact, f1 = question_scores(examples, [text for text, _ in given], campaign.config.language).T
    mistakes = [
        Mistake(
            example.id,
            _kind(example, text, score),
            example.question,
            example.context,
            list(dict.fromkeys(example.gold_texts)),
            text,
            confidence,
            float(score),
            dict(example.columns or {}),
        )
        for example, (text, confidence), is_exact, score in zip(examples, given, exact, f1, strict=True)
        if not is_exact
    ]
    counts = Counter(mistake.kind for mistake in mistakes)
    return ErrorAnalysis(
        round=champion.round.number,
        questions=len(examples),
        f1=champion.f1,
        kinds={kind: counts[kind] for kind in get_args(MistakeKind)},
        slices=sorted(_slices(examples, f1, by), key=lambda one: (one.f1, -one.questions)),
        mistakes=sorted(mistakes, key=lambda mistake: -mistake.confidence),
    )


def _kind(example: Example, predicted: str, f1: float) -> MistakeKind:
    if not example.gold_texts:
        return "invented answer"
    if not predicted:
        return "missed answer"
    return "wrong edges" if f1 else "wrong place"


def _slices(examples: Sequence[Example], f1: np.ndarray, by: str | None) -> list[Slice]:
    ours: dict[str, Callable[[Example], str]] = {
        QUESTION: lambda example: example.question,
        "question word": lambda example: question_word(example.question) or MISSING,
        "answer length": lambda e: _words(e.gold_texts[0], (1, 3, 10, 30)) if e.gold_texts else "no answer",
        "passage length": lambda example: _words(example.context, (30, 100, 300, 1000)),
    }
    values = {name: list(map(value_of, examples)) for name, value_of in ours.items()}
    for name in dict.fromkeys(name for example in examples for name in example.columns or {}):
        cells = [as_text((example.columns or {}).get(name, MISSING)) for example in examples]
        values[f"{name} (input)" if name in ours else name] = cells
    if by is not None:
        values = {name: values[name] for name in [_named(by, list(values))]}

    slices = []
    for name, cells in values.items():
        sizes, rows = Counter(cells), defaultdict(list)
        for row, cell in enumerate(cells):
            rows[cell if by or sizes[cell] >= FEWEST else OTHERS].append(row)
        if not by and len(rows.get(OTHERS, ())) < FEWEST:
            rows.pop(OTHERS, None)
        if by or len(rows) > 1:  # A single slice would be nearly the whole set again.
            is_users = name == QUESTION or name not in ours
            slices += [
                Slice(
                    name,
                    value,
                    len(places),
                    *_mean_and_interval(f1[places], [examples[i] for i in places]),
                    is_users,
                )
                for value, places in rows.items()
            ]
    return slices


def _named(by: str, names: list[str]) -> str:
    """Find the column that a user means, whatever its letter case and spacing."""
    wanted = by.replace("_", " ").replace("-", " ").casefold().split()
    alike = (name for name in names if name.replace("_", " ").replace("-", " ").casefold().split() == wanted)
    if found := (by if by in names else next(alike, None)):
        return found
    raise InputError(f"The test set has no column {by!r}. It can be sliced by: {', '.join(names)}.")


def _words(text: str, limits: tuple[int, ...]) -> str:
    """Name the range that a text's length falls into, such as "4 to 10 words"."""
    place = bisect_left(limits, len(text.split()))
    if place == len(limits):
        return f"over {limits[-1]:,} words"
    if place == 0:
        return "1 word" if limits[0] == 1 else f"up to {limits[0]} words"
    return f"{limits[place - 1] + 1} to {limits[place]:,} words"


def _mean_and_interval(f1: np.ndarray, examples: Sequence[Example]) -> tuple[float, float, float]:
    """Give Wilson's interval, which unlike a bootstrap stays wide where a few questions all score the same.

    Questions on one passage are not independent, so it counts passages.
    """
    share, count = float(f1.mean()) / 100, len({example.context for example in examples})
    centre = (share + Z**2 / (2 * count)) / (1 + Z**2 / count)
    half = Z * (max(share * (1 - share), 0) / count + Z**2 / (4 * count**2)) ** 0.5 / (1 + Z**2 / count)
    return 100 * share, 100 * max(min(centre - half, share), 0), 100 * min(max(centre + half, share), 1)
