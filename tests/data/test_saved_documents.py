"""Documents and lists of questions as people really save them."""

import docx
import pytest
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from spanloop import Answer, InputError
from spanloop.data import Report
from spanloop.data.answers import label
from spanloop.data.documents import iter_documents
from spanloop.data.question_list import read_question_list
from spanloop.data.spans import align


def test_a_scan_with_a_stamp_is_a_scan_and_a_page_with_a_logo_is_none(tmp_path):
    for name, size in (("logo.pdf", 60), ("scan.pdf", 590)):
        canvas = Canvas(str(tmp_path / name))
        canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, size, size * 1.4)
        canvas.drawString(40, 800, "Envelope ID: 4711")
        canvas.save()
    (tmp_path / "state.json").write_text("{}")  # A saved data set has such a file too.
    logo, scan, _ = iter_documents(tmp_path, Report())
    assert logo.remark is None and "run OCR" in scan.fault


def test_hidden_text_is_left_out_and_tick_boxes_are_kept(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("The fee is ")
    paragraph.add_run("[old: 900] ").font.hidden = True
    paragraph.add_run("500. ").font.hidden = False
    paragraph.add_run().element.append(
        OxmlElement("w:sym", {qn("w:font"): "Wingdings", qn("w:char"): "F0FE"})
    )
    document.save(tmp_path / "a.docx")
    assert next(iter_documents(tmp_path, Report())).text == "The fee is 500. ☑"


def test_a_list_loses_its_heading_and_its_numbers(tmp_path):
    lines = (
        "Questions:\n=====\n1.Who?\na) When?\n(1) Where?\n– Why?\nlaw:Which one?\nQ: How?\nQ: 3.5 mg of what?"
    )
    (tmp_path / "questions.txt").write_text(lines, "utf-8")
    found = read_question_list(str(tmp_path / "questions.txt"), Report())
    assert [one.text for one in found] == [
        "Who?",
        "When?",
        "Where?",
        "Why?",
        "Which one?",
        "How?",
        "3.5 mg of what?",
    ]
    assert [one.name for one in found if one.name] == ["law"]


def test_an_answer_is_found_across_a_divided_word():
    assert align("On notice of termi-nation.", "notice of termination").answers == (
        Answer("notice of termi-nation", 3),
    )


def test_a_typed_no_is_no_part_of_a_phrase():
    context = "Contract No. 5 is due no later than May. Allergies: none."
    with pytest.raises(InputError, match=r"write \[no answer\]"):
        label({"answer": "no"}, "Pay no later than May, says Contract No. 5.", resaved=True)
    assert label({"answer": "none"}, context, resaved=True)[0] == (Answer("none", 52),)
    assert label({"answer": "no", "answer_start": 22}, context, resaved=True)[0] == (Answer("no", 22),)
