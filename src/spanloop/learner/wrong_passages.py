"""Questions put to passages that do not answer them, so that training does not unlearn "no answer"."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from spanloop.core.example import Example, passage_key
from spanloop.core.recipe import SURE_ODDS
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader

FEWEST = 4

# They are short, which makes them cheap, and about nothing that a team would ask.
OFF_TOPIC = (
    "A heron stood in the reeds for twenty minutes on Sunday morning.",
    "Ingrid folded the green tablecloth and put it in the second drawer.",
    "The choir rehearses in the old mill, because the hall is too cold in January.",
    "Three kites were caught in the poplars behind the school.",
    "It rained in Trondheim until four, and the puddles froze overnight.",
    "Her grandfather carved 32 chessmen from pear wood in 1961.",
    "The path follows the brook for two miles and ends at a stone bench.",
    "Tomas whistled while the dough rose under a damp cloth.",
    "By September the swallows had left the barn, as they do every year.",
    "The lighthouse keeper kept seven hens and a very old goat.",
    "Moss grows on the north side of the well, where the sun never reaches.",
    "After supper the twins played dominoes for a bag of walnuts.",
)


def wrong_passages(reader: Reader, examples: Sequence[Example], share: float, seed: int) -> list[Example]:
    """Make unanswerable examples until, with the labelled ones, they are this share of the labels.

    A pair is kept only if the reader, before its training, finds no answer in it. So a checkpoint that cannot
    abstain gets none, and neither does a question whose new passage happens to answer it.
    """
    unanswerable = sum(example.answers == () for example in examples)
    wanted = max(math.ceil(share * len(examples)), FEWEST) - unanswerable
    if not share or wanted <= 0:
        return []
    rng = np.random.default_rng([seed, 2])
    asked = Counter(example.question.casefold() for example in examples)
    pairs = []
    for turn, place in enumerate(np.resize(rng.permutation(len(examples)), wanted).tolist()):
        example, other = examples[place], examples[int(rng.integers(len(examples)))]
        # A question that is asked of many passages is likely to have an answer in any of them.
        can_swap = asked[example.question.casefold()] == 1
        can_swap = can_swap and passage_key(other.context) != passage_key(example.context)
        context = other.context if can_swap and turn % 2 else OFF_TOPIC[rng.integers(len(OFF_TOPIC))]
        pairs.append(Example(example.id, example.question, context, ()))
    predictions = predict(reader, [pair.without_answers() for pair in pairs], exact=False)
    return [pair for pair, prediction in zip(pairs, predictions, strict=True) if prediction.no_answer > 0.5]


def no_answer_odds(examples: Sequence[Example], made: Sequence[Example]) -> float:
    """Say how much commoner the `made` examples have "no answer" look than the labels say that it is."""
    labelled = sum(example.answers == () for example in examples)
    return min((labelled + len(made)) / labelled, SURE_ODDS) if labelled else SURE_ODDS
