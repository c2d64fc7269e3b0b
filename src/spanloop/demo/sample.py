"""The demo's sample: clinic notes and referral letters, with questions about them.

All of it is invented, and generated from the sentence patterns in `facts.py`. It describes no real person,
makes no medical sense, and supports no claim about a model's quality.
"""

from collections.abc import Callable, Iterator
from random import Random

from spanloop.core.example import Answer, Example, digest
from spanloop.demo.facts import FACTS, Fact, Wording

# Facts are added until a text has this many words.
_WORDS = 62


def clinic_notes(count: int, seed: int) -> list[Example]:
    """Four to six questions on each of `count` invented notes."""
    openings = ("Clinic note.", "Seen in person.", "Routine review.", "Same-day visit.", "Telephone review.")
    return _sample("note", count, seed, openings, lambda fact: fact.note)


def referral_letters(count: int, seed: int) -> list[Example]:
    """The same kinds of fact in invented letters, which share no sentence or question with the notes."""
    openings = ("Dear colleague, please see this patient.", "Dear team, I would value your opinion.")
    return _sample("letter", count, seed, openings, lambda fact: fact.letter)


def _sample(
    kind: str, count: int, seed: int, openings: tuple[str, ...], wording: Callable[[Fact], Wording]
) -> list[Example]:
    examples = []
    for number in range(count):
        rng = Random(digest(kind, seed, number))
        context = rng.choice(openings)
        asked = []
        for fact, value in _facts(rng):
            before, after = rng.choice(wording(fact).sentences).split("{}")
            text = value if before else value[0].upper() + value[1:]
            context += " " + before
            asked.append((rng.choice(wording(fact).questions), Answer(text, len(context))))
            context += text + after
            if len(context.split()) >= _WORDS and len(asked) >= 6:
                break
        for place, (question, answer) in enumerate(rng.sample(asked, rng.randint(4, 6))):
            examples.append(Example(f"{kind}-{seed}-{number}-{place}", question, context, (answer,)))
    return examples


def _facts(rng: Random) -> Iterator[tuple[Fact, str]]:
    """Facts with their values, common kinds sooner. Two or more of a kind come together, as distractors."""
    for kind in sorted(FACTS, key=lambda kind: rng.expovariate(kind.frequency)):
        count = rng.randint(2, len(kind.facts))
        yield from zip(rng.sample(kind.facts, count), rng.sample(kind.values, count), strict=True)
