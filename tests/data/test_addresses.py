"""Data at an fsspec address, and as a SQL query."""

import gzip
import sqlite3
import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import fsspec
import pytest
from sqlalchemy import make_url

from spanloop import InputError, read_examples
from spanloop.core.addresses import holds_secret, shown
from spanloop.data import Source, fingerprint, iter_examples, queries

TABLE = b"id,question,context\na,Who?,Ann came.\n"
QUERY = "SELECT id, ask AS question, body AS context FROM notes WHERE body NOT LIKE '%; :x%';"


@pytest.fixture
def memory():
    system = fsspec.filesystem("memory")
    system.pipe("/bucket/a.csv", TABLE)
    yield system
    system.rm("/bucket", recursive=True)


@pytest.fixture
def web(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def database(tmp_path):
    with closing(sqlite3.connect(tmp_path / "my notes.db", isolation_level=None)) as connection:
        connection.executescript(
            "CREATE TABLE notes (id, ask, body); INSERT INTO notes VALUES (1, 'Who?', 'Ann.')"
        )
        yield f"sqlite:///{tmp_path}/my notes.db", connection


def test_remote_files_are_read_and_their_changes_noticed(memory):
    source = Source(("memory://bucket/*.csv*",))
    before = fingerprint(source)
    assert fingerprint(source) == before
    memory.pipe("/bucket/a.csv", TABLE.replace(b"Ann", b"Eve"))
    assert fingerprint(source) != before
    memory.pipe("/bucket/b.csv.gz", gzip.compress(TABLE.replace(b"a,Who", b"b,Who")))
    assert [(e.id, e.context) for e in iter_examples(source)] == [("a", "Eve came."), ("b", "Ann came.")]
    memory.pipe("/bucket/c.csv", TABLE)
    with pytest.raises(InputError, match=r"c\.csv, row 2, id 'a': duplicate id"):
        list(iter_examples(source))


def test_documents_at_an_address(memory):
    memory.pipe({"/bucket/docs/old/one.txt": b"Ann came.", "/bucket/questions.txt": b"who: Who came?"})
    source = Source(("memory://bucket/docs/",), questions="memory://bucket/questions.txt")
    assert [(e.id, e.context) for e in iter_examples(source)] == [("old/one.txt#who", "Ann came.")]


def test_a_secret_reaches_no_message_and_no_fingerprint(web, put):
    put("a.csv", TABLE)
    put("bad.csv", TABLE + b"b,Who?,\n")
    address = f"http://ann:hunter2@{web}/{{}}?token=hunter2".format
    assert [example.id for example in read_examples(address("a.csv"))] == ["a"]
    renewed = address("a.csv").replace("hunter2", "other")
    assert fingerprint(Source((address("a.csv"),))) == fingerprint(Source((renewed,)))
    for name in ("bad.csv", "missing.csv"):
        with pytest.raises(InputError, match=f"^http://{web}/{name}") as caught:
            read_examples(address(name))
        assert "hunter2" not in f"{caught.value} {Source((address(name),))!r}"


@pytest.mark.parametrize(
    ("address", "plain", "is_secret"),
    [
        ("postgresql://ann:p@s/s?@db/notes", "postgresql://db/notes", True),
        ("postgresql://ann:${PASSWORD}@db/notes", "postgresql://db/notes", False),
        ("postgresql://ann@db/notes?sslmode=require", "postgresql://db/notes", False),
        ("https://files/a.csv?v=1&X-Signature=abc", "https://files/a.csv", True),
        ("https://files/a.csv?user=ann@home&token=abc", "https://files/a.csv", True),
        ("zip://a.csv::ftp://ann:abc@files/all.zip", "zip://a.csv::ftp://files/all.zip", True),
        ("https://ann:abc@files/a.csv?user=ann@home&token=abc", "https://home", True),
        ("notes/a@b?.csv", "notes/a@b?.csv", False),
    ],
)
def test_what_counts_as_a_secret(address, plain, is_secret):
    assert (shown(address), holds_secret(address)) == (plain, is_secret)


def test_an_address_takes_values_from_the_environment(memory, monkeypatch):
    with pytest.raises(InputError, match="NOTES_BUCKET is not set"):
        read_examples("memory://${NOTES_BUCKET}/a.csv")
    monkeypatch.setenv("NOTES_BUCKET", "bucket")
    assert len(read_examples("memory://${NOTES_BUCKET}/a.csv")) == 1
    with pytest.raises(InputError, match="no address of this kind"):
        read_examples("unheard-of://bucket/a.csv")


def test_a_query_is_read_and_its_changes_noticed(database):
    address, connection = database
    assert [(e.id, e.context) for e in read_examples(address, query=QUERY)] == [("1", "Ann.")]
    before = fingerprint(Source((address,), query=QUERY))
    connection.execute("INSERT INTO notes VALUES (2, 'Who?', 'Not in the result; :x')")
    assert fingerprint(Source((address,), query=QUERY)) == before
    connection.execute("UPDATE notes SET body = 'Eve.' WHERE id = 1")
    assert fingerprint(Source((address,), query=QUERY)) != before


@pytest.mark.parametrize(
    "query", ["DELETE FROM notes", "SELECT 1; DROP TABLE notes", "WITH x AS (SELECT 1) DELETE FROM notes"]
)
def test_a_query_cannot_change_the_database(database, monkeypatch, query):
    address, connection = database
    with pytest.raises(InputError, match="one SELECT statement"):
        read_examples(address, query=query)
    monkeypatch.setattr(queries, "_refuse_writing", lambda query: None)  # The database refuses it too.
    with pytest.raises(InputError, match="the query failed"):
        read_examples(address, query=query)
    assert connection.execute("SELECT count(*) FROM notes").fetchone() == (1,)


def test_faults_of_a_database_are_named(database, tmp_path):
    address, _ = database
    for place, query, cause in [
        (address, "SELECT * FROM nowhere", "no such table"),
        (address, "SELECT * FROM notes", "no question column among id, ask, body"),
        (address, None, "needs a `query`"),
        (f"sqlite:///{tmp_path}/missing.db", QUERY, "no such file"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_examples(place, query=query)
    assert not (tmp_path / "missing.db").exists()


@pytest.mark.servers
def test_postgresql_is_only_read_and_its_password_is_in_no_message(postgres_server):
    query = "SELECT 'Who?' AS question, 'Ann, 5%.'::text AS context"
    assert read_examples(postgres_server, query=query)[0].context == "Ann, 5%."
    with pytest.raises(InputError, match="read-only transaction"):
        read_examples(postgres_server, query=f"{query} FROM pg_class FOR UPDATE")
    wrong = make_url(postgres_server).set(password="hunter2").render_as_string(hide_password=False)
    with pytest.raises(InputError, match="no connection") as caught:
        read_examples(wrong, query=query)
    assert "hunter2" not in str(caught.value)
