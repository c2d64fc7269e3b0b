"""Write invented contracts for docs/walkthrough-documents.md. Nothing in them is real.

python examples/invent_contracts.py FOLDER
"""

import csv
import random
import sys
from pathlib import Path

import docx

QUESTIONS = {
    "law": "Which law governs the contract?",
    "end": "When does the contract end?",
    "notice": "How much notice ends the contract early?",
}
FIRMS = ("Alder Mills", "Birch Farms", "Cedar Freight", "Elm Optics", "Hazel Foods", "Rowan Tools")
LAWS = ("Ohio", "Oregon", "Scotland", "Ontario", "Victoria", "Ireland")
MONTHS = ("January", "March", "June", "September", "November")
# By question: clauses with a place for the answer.
CLAUSES = {
    "law": ("This agreement is governed by the law of {}.", "Disputes are decided under the law of {}."),
    "end": ("The agreement runs until {}.", "Unless it is renewed, the term expires on {}."),
    "notice": ("Either party may withdraw on {} in writing.", "The buyer may cancel after giving {}."),
}
OTHER_CLAUSES = (
    "Invoices are payable within {days} days.",
    "Faulty goods must be reported within {days} days of delivery.",
    "The goods are stored in {place} at the seller's risk.",
    "The first delivery is due on {date}.",
    "Prices are reviewed on {date}.",
    "Neither party may assign this agreement without the other's consent.",
)


def date(rng: random.Random) -> str:
    return f"{rng.randint(1, 28)} {rng.choice(MONTHS)} {rng.randint(2030, 2039)}"


def write_contract(path: Path, rng: random.Random) -> dict[str, str]:
    """Write one contract, and return its answers. A third of them cannot be ended early."""
    answers = {"law": rng.choice(LAWS), "end": date(rng)}
    if rng.random() < 2 / 3:
        answers["notice"] = f"{rng.choice((4, 6, 8, 12))} weeks' notice"
    clauses = [rng.choice(CLAUSES[name]).format(answer) for name, answer in answers.items()]
    for clause in rng.sample(OTHER_CLAUSES, 4):
        clauses.append(clause.format(days=rng.choice((14, 30, 45)), place=rng.choice(LAWS), date=date(rng)))
    contract = docx.Document()
    contract.add_heading("Supply agreement between {} and {}".format(*rng.sample(FIRMS, 2)))
    for number, clause in enumerate(rng.sample(clauses, len(clauses)), 1):
        contract.add_paragraph(f"{number}. {clause}")
    contract.save(str(path))
    return answers


def main(folder: Path) -> None:
    rng, gold = random.Random(0), [("document", "question", "answer")]
    for name, numbers in (("contracts", range(1, 61)), ("new-contracts", range(61, 66))):
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number in numbers:
            answers = write_contract(folder / name / f"supply-{number:02}.docx", rng)
            if name == "contracts":
                gold += [(f"supply-{number:02}", key, answers.get(key, "[no answer]")) for key in QUESTIONS]
    (folder / "questions.txt").write_text("".join(f"{name}: {text}\n" for name, text in QUESTIONS.items()))
    with (folder / "gold.csv").open("w", newline="") as file:
        csv.writer(file).writerows(gold)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
