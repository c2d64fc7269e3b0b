"""Synonyms from NLTK's WordNet, which is fetched on first use."""

import io
import re
import threading
from contextlib import suppress
from functools import lru_cache

from spanloop.augment.vocabulary import PROTECTED, STOP_WORDS
from spanloop.core.errors import InputError

DOWNLOAD_SECONDS = 60.0

# NLTK's reader seeks in shared file handles, and tasks may run in threads.
_reading = threading.Lock()


def has_wordnet() -> bool:
    """Whether WordNet can be read. Never uses the network."""
    return _load() is None


def require_wordnet() -> None:
    """Fetches WordNet if it is missing. Raises InputError, saying how to supply it, if that fails."""
    if has_wordnet():
        return
    # In a thread, because `nltk.download` takes no time-out and a firewall may drop packets silently.
    download = threading.Thread(target=_download, daemon=True)
    download.start()
    download.join(DOWNLOAD_SECONDS)
    if problem := _load():
        raise InputError(
            f"EDA's synonym and insert operations need WordNet, which {problem}. Run "
            "`python -m nltk.downloader -d nltk_data wordnet` on a machine with the internet, copy that "
            "folder here and set NLTK_DATA to its path. Or choose only the operations swap and delete."
        )


@lru_cache(maxsize=100_000)
def synonyms(word: str) -> tuple[str, ...]:
    """The word's synonyms in all its senses, in lower case and sorted. A known name has none."""
    from nltk.corpus import wordnet

    with _reading:
        names = {name.replace("_", " ") for sense in wordnet.synsets(word) for name in sense.lemma_names()}
        own_forms = {word.lower(), *(wordnet.morphy(word.lower(), part) for part in "nvar")}
    if word.istitle() and word in names:
        return ()
    plain = (name for name in names - own_forms if re.fullmatch(r"[a-z]{2,}( [a-z]+)*", name))
    return tuple(sorted(name for name in plain if PROTECTED.isdisjoint(name.split())))


@lru_cache(maxsize=100_000)
def is_english(word: str) -> bool:
    """Whether the word, in lower case, is a function word or in WordNet."""
    from nltk.corpus import wordnet

    with _reading:
        return word in STOP_WORDS or word in PROTECTED or wordnet.morphy(word) is not None


def _load() -> str | None:
    """Loads WordNet, or says what is wrong with it."""
    from nltk.corpus import wordnet

    try:
        with _reading:
            wordnet.ensure_loaded()
    except LookupError:
        return "is not installed and could not be downloaded"
    except Exception as error:  # Damaged or unsafe files raise errors of many types.
        return f"is installed but cannot be read ({error})"
    return None


def _download() -> None:
    import nltk

    # Whatever goes wrong, the caller finds WordNet still missing and says so.
    with suppress(Exception):
        nltk.download("wordnet", quiet=True, print_error_to=io.StringIO())
