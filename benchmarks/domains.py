"""The domains of the label-cost benchmark, each split by document into a pool and two sets of questions."""

import gzip
import json
import random
from dataclasses import dataclass, replace
from pathlib import Path

from spanloop import Example, read_examples

DOMAINS = ("phee", "policyqa", "amazon", "cuad-windows")  # The cheapest first.
SCORED_QUESTIONS = 600


@dataclass(frozen=True)
class Domain:
    pool: list[Example]  # Three fifths of the documents, with one answer a question, as a person gives.
    tuning: list[Example]  # From another fifth. Settings are chosen on these.
    outside: list[Example]  # From the last fifth. Scores are reported on these, and nothing is chosen.


def read_domain(data: Path, name: str) -> Domain:
    """Split a data set by the titles of its documents, the same way every time."""
    file = data / f"{name}.json.gz"
    title_of = {
        str(question["id"]): document["title"]
        for document in json.loads(gzip.decompress(file.read_bytes()))["data"]
        for paragraph in document["paragraphs"]
        for question in paragraph["qas"]
    }
    titles = sorted(set(title_of.values()))
    random.Random(0).shuffle(titles)
    fifth_of = {title: place % 5 for place, title in enumerate(titles)}
    examples = read_examples(file, on_invalid="skip")
    outside = [example for example in examples if fifth_of[title_of[example.id]] == 0]
    tuning = [example for example in examples if fifth_of[title_of[example.id]] == 1]
    pool = [example for example in examples if fifth_of[title_of[example.id]] > 1]

    # Documents share boilerplate, and a passage that is scored must not be trained on.
    scored = {example.context for example in outside + tuning}
    return Domain(
        [replace(e, answers=e.answers[:1], aliases=()) for e in pool if e.context not in scored],
        random.Random(0).sample(tuning, SCORED_QUESTIONS),
        random.Random(0).sample(outside, SCORED_QUESTIONS),
    )
