"""Invented questions, of which it is known which are copies of which."""

import json
from dataclasses import dataclass
from functools import cache
from random import Random

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
FORMS = ("plain", "typo", "quotes", "cut")
LETTER = (
    "Dear {name} thank you for your order {number} . This letter confirms that we have received your payment "
    "in full and that the total {amount} was charged to your card . Goods are shipped within three days ."
)


@dataclass(frozen=True)
class Row:
    """One of two questions on a passage. Passages of odd numbers are letters on one form."""

    passage: int
    asks: int
    form: str = "plain"

    @property
    def context(self):
        text = list(_words(self.passage))
        if self.form == "typo":
            text[-3] = text[-3][:-2] + text[-3][-1] + text[-3][-2]
        if self.form == "quotes":
            text[-3] = f"“{text[-3]}”"
        return " ".join(text[:-4] if self.form == "cut" else text)

    @property
    def cue(self):
        return ("total", "Dear")[self.asks] if self.passage % 2 else _words(self.passage)[5 + 6 * self.asks]

    @property
    def question(self):
        return f"What follows {self.cue}?"

    @property
    def answer(self):
        text = _words(self.passage)
        return text[text.index(self.cue) + 1]


@cache
def _words(passage):
    rng = Random(passage)
    invented = ["".join(rng.sample(SYLLABLES, 3)) for _ in range(30)]
    if passage % 2:
        return LETTER.format(
            name=invented[0].title(), number=7000 + passage, amount=100 + 7 * passage
        ).split()
    return invented


def on_passages(passages, form="plain"):
    return [Row(passage, asks, form) for passage in passages for asks in (0, 1)]


def write_rows(file, rows, ids):
    """`ids` is "numbers" for row numbers, "names" for ids that stay with a question, or None."""
    lines = []
    for number, row in enumerate(rows, 1):
        record = {"question": row.question, "context": row.context, "answer": row.answer}
        if ids:
            record["id"] = number if ids == "numbers" else f"p{row.passage}-{row.asks}"
        lines.append(json.dumps(record) + "\n")
    file.write_text("".join(lines))
