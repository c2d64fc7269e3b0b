"""Does the audit find spoiled labels, and what does correcting them win back?

    python benchmarks/audit.py DATA [--model NAME] [--seeds N] [--retrain]

A tenth of 300 `phee` labels is spoiled: by another word, by clipping, or by a false "no answer". With
`--retrain`, models are also trained on the spoiled labels, on those with the top fifth corrected, and on the
spoiled ones with as many new labels as were looked at.
"""

import argparse
import random
import re
from dataclasses import replace
from pathlib import Path

from domains import read_domain

from spanloop import Answer, Example
from spanloop.config import DEFAULT_MODEL
from spanloop.core.evaluation import question_scores
from spanloop.core.spec import Training
from spanloop.learner.cross_check import cross_check
from spanloop.learner.fit import fit
from spanloop.learner.specs import round_spec
from spanloop.reader.cache import ReaderCache
from spanloop.reader.inference import predict

LABELS, SPOILED, LOOKED_AT = 300, 30, 60


def spoil(examples: list[Example], rng: random.Random) -> dict[int, Example]:
    """Spoil ten labels in each of the three ways. Returns them by place."""
    spoiled = {}
    for place in rng.sample(range(len(examples)), len(examples)):
        example, way = examples[place], len(spoiled) % 3
        answer = example.answers[0] if example.answers else Answer("", 0)
        if way == 0:
            words = [w for w in re.finditer(r"\w{3,}", example.context) if w[0] not in answer.text]
            spans = [Answer(word[0], word.start()) for word in rng.sample(words, min(len(words), 1))]
        elif way == 1 and " " in answer.text:
            words = answer.text.split(" ")
            spans = [Answer(" ".join(words[: len(words) // 2]), answer.start)]
        elif way == 2 and answer.text:
            spans = []
        else:
            continue
        spoiled[place] = replace(example, answers=tuple(spans))
        if len(spoiled) == SPOILED:
            break
    return spoiled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--retrain", action="store_true")
    args = parser.parse_args()
    domain, cache = read_domain(args.data, "phee"), ReaderCache()
    for seed in range(args.seeds):
        rng = random.Random(seed)
        clean = rng.sample(domain.pool, LABELS + LOOKED_AT)
        spoiled = spoil(clean[:LABELS], rng)
        given = [spoiled.get(place, example) for place, example in enumerate(clean[:LABELS])]
        start = cache.start(args.model, None, seed)
        spec = round_spec(Training(args.model, adaptive=True), start, seed=seed, labels=LABELS, warm=False)
        doubts = [doubt for doubt, _ in cross_check(spec, given, "auto", cache)]
        top = set(sorted(range(LABELS), key=lambda place: -doubts[place])[:LOOKED_AT])
        by_way = [sum(place in top for place in list(spoiled)[way::3]) for way in range(3)]
        print(f"Seed {seed}: the top fifth holds {sum(by_way)} of {SPOILED} ({by_way} by way).", flush=True)
        corrected = [clean[place] if place in top else example for place, example in enumerate(given)]
        arms = {"spoiled": given, "corrected": corrected, "more labels": given + clean[LABELS:]}
        for name, examples in arms.items() if args.retrain else ():
            hard = replace(spec, recipe=replace(spec.recipe, blends=(1,)))
            with fit(hard, examples, cache=cache).reader as reader:
                answers = [one.text for one in predict(reader, [e.without_answers() for e in domain.outside])]
            print(f"  {name}: F1 {question_scores(domain.outside, answers)[:, 1].mean():.1f}", flush=True)


if __name__ == "__main__":
    main()
