"""Gold answers on documents, from a table of document, question and answer."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from spanloop.core.errors import InputError
from spanloop.core.example import Example
from spanloop.core.source import Source
from spanloop.data import answers
from spanloop.data.columns import Columns
from spanloop.data.document_text import EXTENSIONS
from spanloop.data.documents import plain_document_name
from spanloop.data.merging import merged
from spanloop.data.origins import tables_of
from spanloop.data.question_list import ListedQuestion, wording
from spanloop.data.report import Report
from spanloop.data.row import ANSWERED_BY, as_cell, as_text, document_name, refuse_surrogates
from spanloop.data.spans import align

NEEDS = [("context_id", "title"), ("question",), ("answer", "answers")]
GoldRow = tuple[str, dict[str, Any]]  # Its place, and its cells.


class GoldAnswers:
    """The table's rows, which wait for their documents to be read."""

    def __init__(self, source: Source, questions: Sequence[ListedQuestion], report: Report) -> None:
        self._report, self._on_invalid = report, source.on_invalid
        self._markers = answers.markers_with(source.no_answer)
        self._rows: dict[tuple[str, str], list[GoldRow]] = defaultdict(list)  # By document and question.
        self._taken_by: dict[tuple[str, str], str] = {}
        if source.answers:
            self._read(source, questions)

    def labelled(self, example: Example, question: ListedQuestion) -> Example:
        """Give an example the answers of its rows, if it has any."""
        unplaced, faults = [], []
        for place, cells in self._take(example.document or "", question):
            try:
                found, repairs, texts = answers.label(cells, example.context, False, self._markers, align)
                aliases = (*answers.aliases(cells, found), *texts)
                refuse_surrogates("".join(aliases), "answer")
            except InputError as error:
                faults.append(f"{place}: {error}.")
                unplaced.append(cells.get("answer"))
                continue
            self._report.repairs += repairs
            self._report.unplaced += len(texts)
            example = merged(example, replace(example, answers=found, aliases=aliases), self._report)
        for fault, text in zip(faults, unplaced, strict=True):
            if example.answers and isinstance(text, str):
                example = replace(example, aliases=(*example.aliases, as_cell(text.strip())))
                self._report.unplaced += 1
            else:
                self._report.refuse_or_skip(fault, self._on_invalid)
        return example

    def report_unused(self) -> None:
        unused = (rows for key, rows in self._rows.items() if key not in self._taken_by)
        self._report.unmatched += [place for rows in unused for place, _ in rows]

    def _take(self, document: str, question: ListedQuestion) -> list[GoldRow]:
        """Find the rows that name a document, with or without its extension."""
        rows = []
        stem, extension = os.path.splitext(document)
        for name in (document, stem) if extension.lower() in EXTENSIONS else (document,):
            if found := self._rows.get(key := (name, question.key)):
                if (other := self._taken_by.setdefault(key, document)) != document:
                    raise InputError(
                        f"{found[0][0]}: {name!r} fits {other} and {document}; add the extension."
                    )
                rows += found
        return rows

    def _read(self, source: Source, questions: Sequence[ListedQuestion]) -> None:
        keys = {wording(text): one.key for one in questions for text in (one.text, one.heading)}
        # Here `document` is a name and never a text. The user's names may be meant for the documents' table.
        given = {"context_id": "document", **source.columns}
        columns = Columns(NEEDS, given, optional=list(given))
        for table, read in tables_of(source.answers or ""):
            for row in read(columns, Report(encodings=self._report.encodings)):
                place, document = f"{table}, {row.place}", document_name(row.cells)
                if row.fault or document is None or "question" not in row.cells:
                    fault = row.fault or "it must name a document and a question"
                    self._report.refuse_or_skip(f"{place}: {fault}.", self._on_invalid)
                    continue
                self._report.model_answers += ANSWERED_BY in row.cells
                row.cells.pop("context", None)  # The document's own text is the one that counts.
                key = keys.get(wording(as_text(row.cells["question"])), "")
                self._rows[plain_document_name(document.replace("\\", "/")), key].append((place, row.cells))
