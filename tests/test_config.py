from datetime import timedelta

import pytest

from spanloop.config import load_config
from spanloop.core.errors import InputError


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", **overrides):
        (tmp_path / "spanloop.yaml").write_text(text, encoding)
        return load_config(tmp_path / "spanloop.yaml", overrides)

    return load


def test_every_form_of_a_data_source(load, tmp_path):
    config = load(
        "pool: [a/*.csv, 'hf://rajpurkar/squad/train']\n"
        "test: {path: dev.json, limit: 1000}\n"
        "unseen: {news: {path: news.csv, columns: {context: body}, on_invalid: skip}, 2024: old.json}\n"
    )
    assert config.source(config.pool).paths == (str(tmp_path / "a/*.csv"), "hf://rajpurkar/squad/train")
    assert config.source(config.unseen["news"]).columns == {"context": "body"}
    assert list(config.given_sets) == ["test", "news", "2024"]


@pytest.mark.parametrize(
    ("batch", "pool", "size"),
    [
        ("", 100, 50),
        ("", 10_000, 150),
        ("", 10**6, 200),
        ("1.5%", 10**6, 15_000),
        ("0.1", 50, 5),
        ("1", 50, 1),
    ],
)
def test_a_batch_is_a_count_or_a_share(load, batch, pool, size):
    assert load(f"pool: a\nsampling:\n  batch: {batch}").sampling.batch_size(pool) == size


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_values_as_people_write_them(load, encoding):
    config = load(
        "name: Zu\u0308rich\r\npool: a\r\nunseen:\r\n"
        "model: {learning_rate: 2e-4, retrain: Warm}\r\naugment: {eda: yes}\r\n"
        "labels: {overlap: 10%, deadline: 2 days}\r\nstop: {saturation: off}\r\n",
        encoding,
    )
    assert (config.name, config.model.learning_rate, config.stop.saturation) == ("Zürich", 2e-4, None)
    assert (config.labels.overlap, config.labels.deadline) == (0.1, timedelta(days=2))
    assert config.augment.eda
    assert config.model.retrain == "warm"


def test_overrides_merge_into_sections(load):
    config = load("pool: a\nmodel: {name: m, epochs: 1}", model={"epochs": 3})
    assert (config.model.name, config.model.epochs) == ("m", 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "`pool: FILE`"),
        ("seed: 1", "`pool` is required"),
        ("pol: a", "unknown key `pol`. Did you mean `pool`?"),
        ("pool: a\nstop: {max_lables: 5}", "Did you mean `stop.max_labels`?"),
        ("pool: a\nmax_labels: 5", "Did you mean `stop.max_labels`?"),
        ("pool: a\nunseen: {news: {path: b, limt: 3}}", "Did you mean `unseen.news.limit`?"),
        ("pool: a\nstop: {max_labels: 5}\nstop: {min_gain: 1}", "line 3: `stop` is set twice"),
        ("pool: a\nstop: {max_labels: no}", "must be a number"),
        ("pool: a\nstop: {max_labels: -1}", "`stop.max_labels`"),
        ("pool: a\nstop: {max_cost: 5}", "needs a price"),
        ("pool: a\nstop: {watch: news}", "the test sets are: test"),
        ("pool: a\nlabels: {source: queue}", "needs a budget"),
        ("pool: a\nlabels: {cost_per_label: .nan}", "`labels.cost_per_label`"),
        ("pool: a\nlabels: {deadline: 48}", "with its unit"),
        ("pool: a\nsampling: {batch: 1.5}", "such as 1.5%"),
        ("pool: a\nmodel: bert", "`model` must be a section"),
        ("pool: a\nunseen: {test: b}", "is taken"),
        ("pool: a\nname: ../up", "`name`"),
        ("pool: *.csv", "line 1"),
        ("pool: " + "[" * 5000, "spanloop.yaml"),
    ],
)
def test_mistakes_are_named(load, text, message):
    with pytest.raises(InputError) as error:
        load(text)
    assert message in str(error.value)
