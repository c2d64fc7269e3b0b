"""At a limit input is read, and past it refused."""

import gzip

import pytest

from spanloop import Answer, Example, InputError, read_examples
from spanloop.data import streams, write_examples
from spanloop.data.limits import MAX_CONTEXT, MAX_LINE


@pytest.mark.parametrize("extension", ["jsonl", "csv"])
def test_longest_context(tmp_path, extension):
    path = tmp_path / f"long.{extension}"
    longest = Example("a", "Where?", "here".rjust(MAX_CONTEXT), (Answer("here", MAX_CONTEXT - 4),))
    write_examples(path, [longest])
    assert read_examples(path) == [longest]
    write_examples(path, [Example("a", "Where?", longest.context + ".")])
    with pytest.raises(InputError, match="id 'a': the context is longer than the limit of 1,000,000"):
        read_examples(path)


@pytest.mark.parametrize("name", ["data.jsonl", "data.csv"])
def test_longest_line(put, name):
    with pytest.raises(InputError, match="line 1 is longer than the limit"):
        read_examples(put(name, "a" * (MAX_LINE + 1)))


@pytest.mark.parametrize("name", ["data.json", "data.jsonl"])
def test_nesting(put, name):
    def nested(depth):
        return put(name, '{"question": "Who?", "context": "Ann.", "more": ' + "[" * depth + "]" * depth + "}")

    assert len(read_examples(nested(500))) == 1
    with pytest.raises(InputError, match="nested too deeply"):
        read_examples(nested(1_000_000))


@pytest.mark.parametrize("name", ["data.json", "data.json.gz", "data.xlsx", "data.parquet.gz"])
def test_size_counts_after_unpacking(tmp_path, monkeypatch, name):
    write_examples(tmp_path / name, [Example("a", "Who?", "Ann. " * 200)], {"a": {"note": "x" * 30_000}})
    packed = (tmp_path / name).read_bytes()
    size = len(gzip.decompress(packed)) if name.endswith(".gz") else max(len(packed), 30_000)
    assert len(read_examples(tmp_path / name)) == 1
    monkeypatch.setattr(streams, "MAX_WHOLE", size - 1)
    with pytest.raises(InputError, match="limit for a file that is parsed whole"):
        read_examples(tmp_path / name)
