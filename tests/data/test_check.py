import argparse

import pytest

from spanloop import InputError
from spanloop.cli import check

POOL = """id,question,context,answer,answer_start
a,Who came?,Ann came first.,Ann,2
b,Who left?,Ann came first.,[no answer],
c,What grows?,Ivy grows by the wall.,,
"""


def run(*arguments):
    parser = argparse.ArgumentParser()
    check.add_arguments(parser)
    check.run(parser.parse_args(arguments))


def printed(capsys):
    return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]


def test_describes_a_file(put, capsys):
    path = put("pool.csv", POOL)
    run(path)
    assert printed(capsys) == [
        path,
        "format CSV",
        "questions 3",
        "contexts 2",
        "answered 1",
        "unanswerable 1",
        "unlabelled 1",
        "repairs 1",
        "question length median 9, p90 11, p99 11, max 11 characters",
        "context length median 15, p90 22, p99 22, max 22 characters",
        "answer length median 3, p90 3, p99 3, max 3 characters",
        "faults 0",
    ]


def test_counts_shared_contexts(put, capsys):
    pool = put("pool.csv", POOL)
    test = put("test.jsonl", [{"id": "t", "question": "Who?", "context": "Ann came first."}])
    run(pool, test)
    assert printed(capsys)[-1] == f"{pool} and {test} share 1 context and 0 ids."


def test_lists_the_first_faults_and_goes_on_to_the_next_file(put, capsys):
    faulty = put("faulty.csv", POOL + "".join(f"x{n},Who?,Secret.,Bo,\n" for n in range(12)))
    with pytest.raises(InputError, match=r"(?s)empty\.csv: the file is empty.*12 invalid rows"):
        run(put("empty.csv", ""), faulty)
    lines = printed(capsys)
    faults = lines[lines.index("faults 12") + 1 :]
    assert len(faults) == 10
    assert faults[0] == f"{faulty}, row 5, id 'x0': the answer is not in its context."


def test_columns_and_contexts(put, capsys):
    path, documents = put("q.csv", "ask,ref\nWho?,1\n"), put("docs.csv", "id,text\n1,Ann came.\n")
    run(path, "--columns", "question=ask,context_id=ref", "--contexts", documents)
    assert "context length median 9, p90 9, p99 9, max 9 characters" in printed(capsys)
    with pytest.raises(InputError, match="pairs such as"):
        run(path, "--columns", "ask")


def test_warns_of_one_text_that_answers_many_questions(put, capsys):
    path = put("pool.csv", POOL + "".join(f"x{n},Who?,Note {n}. NULL,NULL,\n" for n in range(5)))
    run(path)
    assert printed(capsys)[-1].startswith("Warning: 'NULL' answers 5 of the 6 answered questions.")
    run(path, "--no-answer", "NULL")
    assert {"unanswerable 6", "faults 0"} <= set(lines := printed(capsys)) and "Warning" not in lines[-1]
