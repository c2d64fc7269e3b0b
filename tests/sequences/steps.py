"""What the tests of fixed sequences do to a project."""

import json
import os
from itertools import count

from sequences.texts import write_rows

from spanloop import Campaign

_CLOCK = count(10**9)


def save(project, name, rows, ids="names"):
    """Write a data file, so that it counts as changed even within one tick of the clock."""
    write_rows(project.folder / f"{name}.jsonl", rows, ids)
    os.utime(project.folder / f"{name}.jsonl", (next(_CLOCK),) * 2)


def run(project, rounds=None):
    return Campaign(project.file).run(rounds)


def label(project, person, questions=None, answer=None):
    """Answer the open questions, with their passages' first words unless told otherwise."""
    campaign = Campaign(project.file)
    questions = campaign.pending(person) if questions is None else questions
    return campaign.submit({q.id: answer or q.context.split()[0] for q in questions}, person)


def exported(project):
    """The labels, as `export` writes them."""
    file = project.folder / "labels.jsonl"
    file.unlink(missing_ok=True)
    project.ok("export", file)
    return [json.loads(line) for line in file.read_text().splitlines()]
