"""Tables as people and spreadsheets save them."""

import datetime

import openpyxl
import pytest

from spanloop import Answer, Example, InputError, read_examples
from spanloop.data import Report, Source, iter_examples, read_rows, row_answers, write_examples

HEADER = "id,question,context,answer,answer_start\n"
ROW = "a,Who sells rolls?,Rolls are sold at Müller’s café.,Müller’s café,18\n"
CSV = HEADER + ROW
CAFE = Example("a", "Who sells rolls?", "Rolls are sold at Müller’s café.", (Answer("Müller’s café", 18),))


@pytest.fixture
def workbook(tmp_path):
    def save(*sheets, merge=None):
        book = openpyxl.Workbook()
        for rows in sheets:
            sheet = book.create_sheet()
            for row in rows:
                sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


@pytest.mark.parametrize(
    "text",
    [
        CSV.replace(",", ";"),
        CSV.replace(",", "\t"),
        CSV.replace(",", "|"),
        CSV.replace(",", ", "),
        CSV.replace("\n", "\r"),
        CSV.replace("\n", ",,\r\n"),
        "sep=;\n" + CSV.replace(",", ";"),
        "Questions, March\n,,,,\n" + HEADER + "\n,,,,\n" + ROW + "\n",
        HEADER + CSV,
        "QID, Query ,Passage,Answer Text,Start\n" + ROW,
        "," + HEADER + "0," + ROW,
        CSV.replace("18", "NA"),
        CSV.replace("18", '"18,0"'),
        CSV.replace(",Müller’s café", ",müller's  CAFE\u0301 "),
    ],
)
def test_ordinary_csv(put, text):
    assert read_examples(put("data.csv", text)) == [CAFE]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252", "mac_roman"])
def test_encoding(put, encoding):
    report = Report()
    assert list(iter_examples(Source((put("data.csv", CSV, encoding),)), report)) == [CAFE]
    assert bool(report.notes()) == (not encoding.startswith("utf"))


@pytest.mark.parametrize(
    ("context", "encoding"),
    [
        ("Верёвка лежит в сарае за домом.", "cp1251"),
        ("村の入口の橋は杉の丸太でできている。", "cp932"),
        ("河边有一座旧仓库，里面存放着三百袋大米。", "gb18030"),
        ("It is said /ˈɡɹænɪt/, or [ɡʁaˈniːt].", "utf-8"),
    ],
)
def test_other_scripts(put, context, encoding):
    path = put("data.csv", f'question,context\nWhat?,"{context}"\n', encoding)
    assert read_examples(path)[0].context == context


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_first_accent_comes_late(put, encoding):
    path = put("data.csv", HEADER + f"b,Why?,{'plain ' * 100_000},,\n" + ROW, encoding)
    assert read_examples(path)[1] == CAFE


def test_stray_quotes_do_not_join_tsv_rows(put):
    path = put("data.tsv", 'id\tquestion\tcontext\na\tWho?\t"Shut the gate\nb\tHow wide?\tIt is 9"\n')
    assert [example.context for example in read_examples(path)] == ['"Shut the gate', 'It is 9"']


def test_tsv_context_that_is_a_table_itself(tmp_path):
    written = [Example("a", "How many?", "ward\tbeds\tfree\nnorth\t12\t3")]
    write_examples(tmp_path / "data.tsv", written)
    assert read_examples(tmp_path / "data.tsv") == written


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEADER + "a,Who?,One, two, three, four,,\n", "row 2, id 'a': it has more cells than the header"),
        (CSV + 'b,Who?,"Never closed,,\n', "row 3 has a quote that is not closed"),
        (HEADER + "a,#NAME?,Text.,,\n", "question is a spreadsheet's error value"),
        ("question,context,Context\nWho?,One.,Two.\n", "two columns hold the context"),
        ("id,question,body\na,Who?,Text.\n", "no context column among id, question, body"),
        (HEADER, "no usable questions"),
        ("", "empty"),
        (b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
        (bytes(range(256)), "not text"),
    ],
)
def test_refused(put, content, cause):
    with pytest.raises(InputError, match=cause):
        read_examples(put("data.csv", content))


def test_workbook_with_a_cover_sheet_titles_and_a_merged_context(workbook):
    table = [["March"], [], ["ID", "Question", "Text"], [1, "Who?", "Ann met Bo."], [], [2.0, "Whom?"]]
    more = [["id", "question", "context"], [3, "Why?", "Rain."]]
    assert read_examples(workbook([["Read me"]], more, table, merge="C4:C6")) == [
        Example("3", "Why?", "Rain."),
        Example("1", "Who?", "Ann met Bo."),
        Example("2", "Whom?", "Ann met Bo."),
    ]


CONTEXT = "True: 1 of 5.0 or 5 beds, 2.50 each, 40% of 1,200 in room 0042, on 2024-03-05 at 10:30."


@pytest.mark.parametrize(
    ("cell", "answer"),
    [
        (2.5, "2.50"),
        ("2.5", "2.50"),
        (0.4, "40%"),
        ("40.00%", "40%"),
        (1200, "1,200"),
        ("42", "0042"),
        (5, "5"),
        (True, "True"),
        (datetime.date(2024, 3, 5), "2024-03-05"),
        (datetime.time(10, 30), "10:30"),
    ],
)
def test_answer_that_a_spreadsheet_retyped(workbook, cell, answer):
    (row,) = read_rows(workbook([["id", "answer"], [7, cell]]))
    assert row.cells["id"] == "7"
    assert {found.text for found in row_answers(row, CONTEXT)} == {answer}


def test_file_of_answers_keeps_its_good_rows(workbook):
    cells = [datetime.date(2020, 1, 1), "chairs", " Beds ", "[no answer]", None]
    date, absent, *good = read_rows(workbook([["Answer", "ID"], *([cell, "a"] for cell in cells)]))
    assert [row_answers(row, CONTEXT) for row in good] == [(Answer("beds", 20),), (), None]
    for row, cause in ((date, "turned into a date"), (absent, "not in its context")):
        with pytest.raises(InputError, match=cause):
            row_answers(row, CONTEXT)
    assert absent.place == "sheet 'Sheet1', row 3"
