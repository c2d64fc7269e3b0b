"""A campaign on documents, from `init` to the workbook; and one on a query."""

import sqlite3
from contextlib import closing

import openpyxl
import pandas as pd
import pytest
import yaml
from documents import pdf_bytes
from sequences.steps import run
from sequences.texts import Row

from spanloop import Campaign, InputError, Model
from spanloop.core.prediction import Prediction, Span
from spanloop.core.review import Thresholds

TEXTS = {f"{number}.pdf": Row(100 + 2 * number, 0).context for number in range(10)}
QUESTIONS = {"first": "What comes first?", "last": "What comes last?"}


@pytest.fixture
def project(quick, monkeypatch):
    monkeypatch.chdir(quick.folder)
    (quick.folder / "docs").mkdir()
    gold = []
    for name, text in TEXTS.items():
        words = text.split()
        (quick.folder / "docs" / name).write_bytes(pdf_bytes(["\n".join(words[:9]), "\n".join(words[9:])]))
        gold += [(name, "first", " ".join(words[:2])), (name, "last", "[no answer]")]
    pd.DataFrame(gold, columns=["document", "question", "answer"]).to_csv("gold.csv", index=False)
    (quick.folder / "questions.txt").write_text("".join(f"{k}: {text}\n" for k, text in QUESTIONS.items()))
    return quick


def start(project, *arguments):
    """Have `init` write the pool's section, and keep the project's stand-in for the rest."""
    project.file.unlink()
    project.ok("init", *arguments)
    written = yaml.safe_load(project.file.read_text())
    project.set(pool=written["pool"], labels=written["labels"], test=None)
    project.set(sampling={"strategy": "random", "batch": 4}, stop={"max_labels": 8})
    return written


def test_from_init_to_a_workbook(project, monkeypatch):
    (project.folder / "docs" / "scan.pdf").write_bytes(pdf_bytes([None]))
    written = start(project, "docs", "--questions", "questions.txt", "--answers", "gold.csv")
    assert written["pool"] == {"documents": "docs", "questions": "questions.txt", "answers": "gold.csv"}
    assert "Left out scan.pdf: it has no text layer" in project.ok("run")
    assert project.status()["labels_bought"] == 8
    with monkeypatch.context() as patch:
        patch.setattr("spanloop.data.pdf.read_pages", lambda path: pytest.fail("An idle run parsed a file."))
        assert run(project).state == "stopped"

    (project.folder / "out.xlsx").write_text("corrected")
    assert "20 answers on 10 documents" in project.ok("extract", "docs", "out.xlsx")
    assert (project.folder / ".spanloop-earlier/out-1.xlsx").read_text() == "corrected"
    table = pd.read_excel("out.xlsx").set_index("document")
    assert list(table.index) == [*TEXTS, "scan.pdf"] and "no text layer" in table["fault"]["scan.pdf"]
    assert all(table["first"][name] in text for name, text in TEXTS.items())
    for out in ("gold.csv", "docs/out.xlsx"):
        assert "campaign reads its data" in project.refused("extract", "docs", out)


def test_new_documents_and_questions_join(project):
    start(project, "docs", "--questions", "questions.txt")
    assert run(project, 0).pool == 20
    (project.folder / "docs" / "new.txt").write_text(Row(300, 0).context)
    (project.folder / "questions.txt").write_text("Who?\n" + (project.folder / "questions.txt").read_text())
    assert "33 questions to choose from (13 new)" in project.ok("run", "--rounds", 0)


def answering_with_last_lines(questions):
    for question in questions:
        text = "" if "first" in question.question else question.context.splitlines()[-1]
        yield Prediction((Span(text, question.context.rindex(text), 0.75),), 1.0, 1)


def test_the_cells_of_an_extraction(project, monkeypatch):
    model = Model(lambda questions: list(answering_with_last_lines(questions)), 1, Thresholds(0.5, 0.5))
    monkeypatch.setattr(Campaign, "champion", lambda self: model)
    monkeypatch.setattr("spanloop.steps.extract.PART_QUESTIONS", 4)
    (new := project.folder / "new").mkdir()
    (new / "a.pdf").write_bytes(pdf_bytes(["One.", "Two."]))
    (new / "b.pdf").write_bytes(pdf_bytes(["One.", None]))
    (new / "c.pdf").write_bytes(b"cut")
    (new / "d.txt").write_text("=1+1")
    campaign = Campaign(project.file)
    for _ in range(2):  # The first workbook is not taken for a document.
        done = campaign.extract(new, new / "out.xlsx", QUESTIONS)
    assert (done.documents, done.unreadable, done.answers, done.to_review) == (3, 1, 6, 1)
    sheet = openpyxl.load_workbook(new / "out.xlsx")["Answers"]
    header, a, b, c, d = sheet.values
    assert header[:6] == (
        "document",
        "needs_review",
        "first",
        "first: confidence",
        "first: page",
        "first: needs_review",
    )
    assert a == ("a.pdf", False, "[no answer]", 0.75, None, False, "Two.", 0.75, 2, False, None)
    assert b[1] and b[5] and "1 page without a text layer" in b[-1]
    assert c[:3] == ("c.pdf", True, None) and "damaged" in c[-1]
    assert (d[6], d[8], sheet["G5"].data_type) == ("=1+1", None, "s")

    campaign.extract(pd.DataFrame({"id": ["x"], "text": ["=1+1"], "site": ["north"]}), "out.csv", ["Last?"])
    assert list(pd.read_csv("out.csv").loc[0, ["document", "Last?", "site"]]) == ["x", "'=1+1", "north"]
    with pytest.raises(InputError, match="holds the documents"):
        campaign.extract("out.csv", "out.csv", ["Last?"])
    with pytest.raises(InputError, match="--questions"):
        campaign.extract(new, "out.csv")


def test_create_takes_documents_from_files_or_memory(project):
    frame = pd.DataFrame({"document": list(TEXTS), "text": list(TEXTS.values())})
    for folder, documents, answers in (("one", "docs", "gold.csv"), ("two", frame, pd.read_csv("gold.csv"))):
        pool = {"documents": documents, "questions": QUESTIONS, "answers": answers}
        campaign = Campaign.create(folder, pool=pool, tracking=False)
        assert campaign.run(0).pool == 20
        assert yaml.safe_load(campaign.file.read_text())["labels"] == {"source": "oracle"}
    with pytest.raises(InputError, match="folder of their own"):
        Campaign.create("docs/three", pool={"documents": "docs", "questions": QUESTIONS})
    assert not (project.folder / "docs" / "three").exists()


def test_init_skips_invalid_rows_and_keeps_the_options(project):
    (project.folder / "q.csv").write_text("question,context,answer\nWho?,Ann.,Ann\nWho?,Bo.,Cy\nWhy?,Bo.,-\n")
    written = start(project, "q.csv", "--on-invalid", "skip", "--no-answer", "-")
    assert written["pool"] == {"path": "q.csv", "no_answer": ["-"], "on_invalid": "skip"}
    assert run(project, 0).pool == 2


def test_a_run_notices_that_a_query_gives_more(project):
    query = "SELECT question, context -- as they are\nFROM notes"
    with closing(sqlite3.connect("notes.db", isolation_level=None)) as database:
        database.executescript(
            "CREATE TABLE notes (question, context); INSERT INTO notes VALUES ('Who?', 'Ann.')"
        )
        assert start(project, "sqlite:///notes.db", "--query", query)["pool"]["query"] == query
        assert run(project, 0).pool == 1
        database.execute("INSERT INTO notes VALUES ('Why?', 'Rain.')")
        assert run(project, 0).pool == 2


def test_init_writes_no_secret(project):
    project.file.unlink()
    message = project.refused("init", "memory://ann:hunter2@bucket/a.csv")
    assert "${NAME}" in message and "hunter2" not in message and not project.file.exists()
