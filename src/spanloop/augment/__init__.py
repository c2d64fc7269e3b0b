"""EDA: Easy Data Augmentation (Wei and Zou 2019), made safe for extractive question answering."""

from spanloop.augment.operations import needs_wordnet
from spanloop.augment.variants import augment, eda, recommended
from spanloop.augment.wordnet import has_wordnet, require_wordnet

__all__ = [
    "augment",
    "eda",
    "has_wordnet",
    "needs_wordnet",
    "recommended",
    "require_wordnet",
]
