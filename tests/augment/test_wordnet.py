"""Fetching WordNet. No test here uses the network."""

import sys
import threading
from unittest.mock import Mock
from urllib.error import URLError

import pytest

from spanloop import InputError, eda
from spanloop.augment import has_wordnet, require_wordnet


@pytest.fixture
def urlopen(monkeypatch, tmp_path):
    """NLTK with an empty data folder, and a mock for its way to the network."""
    import nltk
    from nltk.corpus import LazyCorpusLoader, WordNetCorpusReader
    from nltk.downloader import Downloader

    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setattr(nltk, "download", Downloader(download_dir=str(tmp_path)).download)
    loader = LazyCorpusLoader("wordnet", WordNetCorpusReader, Mock())
    monkeypatch.setattr(sys.modules["nltk.corpus"], "wordnet", loader)
    mock = Mock(side_effect=URLError("no network"))
    monkeypatch.setattr(sys.modules["nltk.downloader"], "urlopen", mock)
    return mock


def test_without_a_network_the_message_says_how_to_supply_wordnet(urlopen, capsys):
    with pytest.raises(InputError, match=r"could not be downloaded.*nltk\.downloader.*NLTK_DATA.*swap"):
        eda("The ward was closed.")
    assert urlopen.called
    assert capsys.readouterr() == ("", "")


def test_a_download_that_hangs_is_given_up(urlopen, monkeypatch):
    entered, release = threading.Event(), threading.Event()
    monkeypatch.setattr("nltk.download", lambda *_, **__: (entered.set(), release.wait()))
    monkeypatch.setattr("spanloop.augment.wordnet.DOWNLOAD_SECONDS", 0.01)
    with pytest.raises(InputError, match="could not be downloaded"):
        require_wordnet()
    assert entered.wait(10)
    release.set()


def test_only_synonym_and_insert_fetch_anything(urlopen):
    assert not has_wordnet()
    assert eda("The ward was closed today.", operations=["swap", "delete"])
    assert not urlopen.called


def test_wordnet_is_fetched_once_on_first_use(urlopen, monkeypatch):
    download = Mock(side_effect=lambda *_, **__: setattr(sys.modules["nltk.corpus"], "wordnet", Mock()))
    monkeypatch.setattr("nltk.download", download)
    require_wordnet()
    require_wordnet()
    assert [call.args for call in download.call_args_list] == [("wordnet",)]


def test_a_damaged_copy_is_reported_as_such(urlopen, tmp_path):
    (tmp_path / "corpora" / "wordnet").mkdir(parents=True)
    with pytest.raises(InputError, match="installed but cannot be read"):
        require_wordnet()
