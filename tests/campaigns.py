"""Small campaigns on the demo's invented notes."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

from spanloop.campaign import open_campaign
from spanloop.cli import main
from spanloop.data import write_examples
from spanloop.demo.sample import clinic_notes

POOL = clinic_notes(40, seed=0)  # About 200 questions.
TEST = clinic_notes(8, seed=1)


@dataclass
class Result:
    code: int
    out: str
    err: str


class Project:
    """A folder with data files and a campaign file, and the command line as a user would call it there."""

    def __init__(self, folder: Path, model, capsys):
        self.folder, self.file, self._capsys = folder, folder / "spanloop.yaml", capsys
        self.write("pool.jsonl", POOL)
        self.write("test.jsonl", TEST)
        self.settings = {}
        self.set(pool="pool.jsonl", test="test.jsonl", model={"name": str(model), "epochs": 1})
        self.set(sampling={"strategy": "learnable", "batch": 10}, stop={"max_labels": 20})

    def set(self, **settings):
        """Change the campaign file. Sections are merged, and None removes a key."""
        for key, value in settings.items():
            merges = isinstance(value, dict) and isinstance(self.settings.get(key), dict)
            self.settings[key] = self.settings[key] | value if merges else value
        self.file.write_text(yaml.safe_dump(self.settings))
        return self

    def write(self, name, examples, labelled=True):
        write_examples(
            self.folder / name, examples if labelled else [replace(e, answers=None) for e in examples]
        )
        return self.folder / name

    def call(self, *arguments):
        self._capsys.readouterr()
        code = main([*map(str, arguments), "--config", str(self.file)])
        return Result(code, *self._capsys.readouterr())

    def ok(self, *arguments):
        result = self.call(*arguments)
        assert result.code == 0, result.err
        return result.out

    def refused(self, *arguments):
        result = self.call(*arguments)
        assert result.code == 2, result
        return result.err

    def status(self, *arguments):
        return json.loads(self.ok("status", "--json", *arguments))

    def open(self):
        return open_campaign(self.file)

    def state(self):
        with self.open() as campaign:
            return campaign.state()
