"""Every question on every document, as examples."""

from collections.abc import Iterator

from spanloop.core.errors import InputError
from spanloop.core.example import Example
from spanloop.core.source import Source
from spanloop.data.document_answers import GoldAnswers
from spanloop.data.documents import iter_documents
from spanloop.data.question_list import read_question_list
from spanloop.data.report import Report


def document_examples(source: Source, report: Report) -> Iterator[Example]:
    """Stream the examples a document at a time. Those of one document share its text."""
    questions = read_question_list(source.questions or (), report)
    gold = GoldAnswers(source, questions, report)
    is_empty = True
    for document in iter_documents(source, report):
        if document.fault:
            continue
        is_empty = False
        for question in questions:
            own = {**(document.columns or {}), **({"question_name": question.name} if question.name else {})}
            name = f"{document.name}#{question.key}"
            example = Example(name, question.text, document.text, columns=own or None, document=document.name)
            yield gold.labelled(example, question)
    if is_empty:
        raise InputError(" ".join([f"{source}: no document could be read.", *report.notes()]))
    gold.report_unused()
