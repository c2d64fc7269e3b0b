"""A model's scores on each kind of test question, which a mean over all of them can hide."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from spanloop.core.evaluation import question_scores
from spanloop.core.example import Example, question_key
from spanloop.core.question_words import question_word
from spanloop.ledger.rounds import Predictions

FEWEST = 5  # Questions of a kind. Fewer show nothing.
UNANSWERABLE = "questions without an answer"

# By kind: the F1 of each of its questions. A kind's name quotes no question, since it reaches MLflow.
KindScores = dict[str, np.ndarray]


def kind_scores(examples: Sequence[Example], predictions: Predictions, language: str | None) -> KindScores:
    """Group the scores by whether there is an answer, by question word, and by question where one recurs."""
    answers = [predictions[str(question_key(example))][0] for example in examples]
    scores = question_scores(examples, answers, language)[:, 1]
    asked = Counter(example.question.casefold() for example in examples)
    rank = {question: place for place, (question, _) in enumerate(asked.most_common(), 1)}
    rows = defaultdict(list)
    for row, example in enumerate(examples):
        if not example.gold_texts:
            rows[UNANSWERABLE].append(row)
            continue
        rows["questions with an answer"].append(row)
        rows[f"recurring question {rank[example.question.casefold()]}"].append(row)
        if word := question_word(example.question):
            rows[f'"{word}" questions'].append(row)
    return {kind: scores[places] for kind, places in rows.items() if len(places) >= FEWEST}
