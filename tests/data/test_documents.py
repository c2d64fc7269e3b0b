"""Documents, the questions that are put to them, and their gold answers."""

import io

import docx
import pytest
from documents import locked_pdf_bytes, pdf_bytes, write_docx
from docx.oxml import parse_xml

from spanloop import InputError
from spanloop.core.pages import page_at
from spanloop.data import Report, Source, fingerprint, iter_examples
from spanloop.data.documents import iter_documents
from spanloop.data.question_list import read_question_list

LEASE = ["The law of the State of\nOhio applies. A non-\nexclusive lease.", "", "Made in the State of Ohio."]
QUESTIONS = {"law": "Which law applies?", "rent": "What is the rent?"}


@pytest.fixture
def folder(put, tmp_path):
    put("docs/lease.pdf", pdf_bytes(LEASE))
    put("docs/2024/note.md", "The rent is\r\n40 pounds.\fSigned.")
    return str(tmp_path / "docs")


def read(folder, questions=QUESTIONS, **options):
    report = Report()
    examples = iter_examples(Source((folder,), questions=questions, **options), report)
    return {example.id: example for example in examples}, report.notes()


def test_every_question_is_put_to_every_document(folder):
    examples, notes = read(folder)
    assert list(examples) == ["2024/note.md#law", "2024/note.md#rent", "lease.pdf#law", "lease.pdf#rent"]
    note, _, law, rent = examples.values()
    assert (law.document, law.answers, law.columns, notes) == (
        "lease.pdf",
        None,
        {"question_name": "law"},
        [],
    )
    assert law.context is rent.context and "non-exclusive" in law.context
    assert [page_at(law.context, law.context.index(word)) for word in ("The", "lease", "Made")] == [1, 1, 3]
    assert note.context == "The rent is\n40 pounds.\nSigned."
    assert list(read(folder + "/**/*")[0]) == list(examples)


def test_ids_stay_when_documents_and_questions_come_or_move(folder, put):
    questions = put("docs/questions.txt", "1. Who signs?\n2. Which law applies?\n")
    before, key = read(folder, questions)[0], fingerprint(Source((folder,), questions=questions))
    put("docs/~$lease.docx", "Word's lock file")
    assert fingerprint(Source((folder,), questions=questions)) == key
    put("docs/1999.txt", "An older one.")
    put("docs/questions.txt", "# Ours\n\n1. What is the rent?\n2. Which law applies?\n3. Who signs?\n")
    after = read(folder, questions)[0]
    assert (len(before), len(after)) == (4, 9) and before.items() <= after.items()
    assert fingerprint(Source((folder,), questions=questions)) != key


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", pdf_bytes([None]), "no text layer"),
        ("locked.pdf", locked_pdf_bytes(), "it is locked"),
        ("cut.pdf", pdf_bytes(LEASE)[:200], "damaged"),
        ("locked.docx", b"\xd0\xcf\x11\xe0 and so on", "it is locked"),
        ("cut.docx", b"PK\x03\x04", "damaged"),
        ("empty.txt", b"", "empty"),
        ("blank.txt", b" \n", "empty"),
        ("long.txt", b"a" * 1_000_001, "limit of 1,000,000 characters"),
        ("old.doc", b"anything", "not a text, Markdown, PDF or DOCX file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_named_and_the_others_go_on(folder, put, name, content, cause):
    put(f"docs/{name}", content)
    examples, (note,) = read(folder)
    assert len(examples) == 4 and note.startswith(f"Left out {name}: ") and cause in note


@pytest.mark.parametrize("limit", ["pdf.MAX_PAGES", "document_text.MAX_DOCUMENT"])
def test_limits(folder, monkeypatch, limit):
    monkeypatch.setattr(f"spanloop.data.{limit}", 2)
    with pytest.raises(InputError, match=r"no document could be read.*limit of 2"):
        read(folder + "/lease.pdf")


def test_scanned_pages_among_others_are_counted(folder, put):
    put("docs/lease.pdf", pdf_bytes([*LEASE, None]))
    assert read(folder)[1] == ["lease.pdf: 1 page without a text layer could not be read."]


def test_a_word_file_is_read_with_its_tables_and_accepted_changes(put):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Lease 12"
    paragraph = document.add_paragraph("The rent is ")
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    paragraph._p.append(parse_xml(f"<w:del {space}><w:r><w:delText>30</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {space}><w:r><w:t>40</w:t></w:r></w:ins>"))
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Terms"
    table.cell(1, 0).text, table.cell(1, 1).text = "Law", "Ohio"
    document.add_paragraph("Signed.")
    document.save(saved := io.BytesIO())
    (found,) = iter_documents(put("Lease.DOCX", saved.getvalue()), Report())
    assert (found.name, found.text) == ("Lease.DOCX", "Lease 12\n\nThe rent is 40\nTerms\nLaw\tOhio\nSigned.")


def test_documents_as_a_table(put):
    table = "document,text,region\na,Ann signs.,north\nb,,south\na,Bo signs.,\na,Ann signs.,north\n"
    examples, notes = read(put("docs.csv", table), ["Who signs?"])
    assert [(e.document, e.context, e.columns) for e in examples.values()] == [
        ("a", "Ann signs.", {"region": "north"})
    ]
    assert notes == ["Left out b: the text is empty.", "Left out a: an earlier document has the same name."]


def test_questions_in_any_form(put, tmp_path):
    write_docx(tmp_path / "q.docx", "law: Which law applies?", "rent: What is the rent?")
    for given in (
        QUESTIONS,
        [{name: text} for name, text in QUESTIONS.items()],
        put("q.txt", "- law: Which law applies?\r\n\r\nrent:  What is the rent? \r\n", "utf-16"),
        put("q.yaml", "law: Which law applies?\nrent: What is the rent?\n"),
        put("q.csv", "Name;Question\nlaw;Which law applies?\nrent;What is the rent?\n"),
        str(tmp_path / "q.docx"),
    ):
        assert {one.name: one.text for one in read_question_list(given, Report())} == QUESTIONS


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([], "no questions"),
        ([{"a": "Who?"}, {"A": "Why?"}], "two questions have the name"),
        ({"a": "Who?", "b": "who?"}, "twice"),
        ({"a": ["Who?"]}, "not text"),
        ([f"Who is {n}?" for n in range(1001)], "limit of 1,000"),
        ("missing.txt", "missing.txt: no such file"),
    ],
)
def test_faulty_questions(given, cause):
    with pytest.raises(InputError, match=cause):
        read_question_list(given, Report())


def test_gold_answers_are_aligned_across_line_breaks(folder, put):
    table = (
        "document,question,answer\nlease,law,State of Ohio\nlease.pdf,What is the rent?,[no answer]\n"
        "2024/note.md,rent,forty\n2024/note.md,rent,is 40 pounds\ngone.pdf,law,Iowa\n"
    )
    examples, notes = read(folder, answers=put("gold.csv", table))
    texts = [e.answers and [answer.text for answer in e.answers] for e in examples.values()]
    assert texts == [None, ["is\n40 pounds"], ["State of\nOhio", "State of Ohio"], ()]
    assert examples["2024/note.md#rent"].aliases == ("forty",) and "gold.csv, row 6" in notes[-1]


def test_a_gold_answer_that_is_not_there_is_refused_or_skipped(folder, put):
    answers = put("gold.csv", "document,question,answer\nlease.pdf,law,Iowa\n")
    with pytest.raises(InputError, match=r"gold\.csv, row 2: the answer is not in its context"):
        read(folder, answers=answers)
    assert read(folder, answers=answers, on_invalid="skip")[0]["lease.pdf#law"].answers is None
    put("docs/lease.txt", "Iowa.")
    with pytest.raises(InputError, match="add the extension"):
        read(folder, answers=put("gold.csv", "document,question,answer\nlease,law,[no answer]\n"))
