"""How answers are compared in each language: as the official scripts of SQuAD, MLQA and KorQuAD do."""

import re
import string
import unicodedata

ENGLISH, KOREAN, UNDETERMINED = "en", "ko", "und"
WITHOUT_SPACES = ("ja", "th", "zh")
_COUNTRIES = {
    "cn": "zh",
    "jp": "ja",
    "kr": "ko",
    "vn": "vi",
}  # Taken as languages, they would get wrong rules.

# Thai, kana and Han: scripts without spaces, which are scored by character.
UNSPACED = re.compile(
    "([\u0e00-\u0e7f\u3005\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003134f])"
)
_HANGUL = re.compile("[\u1100-\u11ff\uac00-\ud7af]")
_LETTER = re.compile(r"[^\W\d_]")
_LATIN_LETTER = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]")

_ASCII_PUNCTUATION = str.maketrans("", "", string.punctuation)
_KOREAN_QUOTES = re.compile("['\"()<>\u2018\u2019\u3008-\u300b]")
_ARTICLES = {
    "ar": re.compile("\u0627\u0644"),  # MLQA drops these two letters wherever they stand.
    "de": re.compile(r"\b(d(as|em|en|er|es|ie)|ein(e[mnrs]?)?)\b"),
    "en": re.compile(r"\b(a|an|the)\b"),
    "es": re.compile(r"\b(el|la|las|los|un|una|unas|unos)\b"),
    "vi": re.compile(r"\b(cái|chiếc|của|là|những)\b"),
}


def tokens(text: str, language: str = ENGLISH) -> list[str]:
    """Split an answer into what is compared, without letter case, punctuation and articles."""
    if language == KOREAN:
        text = _KOREAN_QUOTES.sub(" ", text)
    text = text.lower().translate(_ASCII_PUNCTUATION)
    if language not in (ENGLISH, KOREAN):
        text = "".join(character for character in text if unicodedata.category(character)[0] != "P")
    if language in _ARTICLES:
        text = _ARTICLES[language].sub(" ", text)
    return (UNSPACED.sub(r" \1 ", text) if language in WITHOUT_SPACES else text).split()


def language_by_script(text: str) -> str:
    """Choose the rules for a text whose language nobody has named. A few quoted characters do not count."""
    if text.isascii():
        return ENGLISH
    if 10 * len(_HANGUL.findall(text)) > len(text):
        return KOREAN
    if 10 * len(UNSPACED.findall(text)) > len(text):
        return "zh"
    return ENGLISH if 2 * len(_LATIN_LETTER.findall(text)) >= len(_LETTER.findall(text)) else UNDETERMINED


def language_code(given: object) -> str:
    """Read a code such as `de` or `pt-BR`. Raises ValueError for anything else."""
    text = "no" if given is False else str(given)  # YAML reads Norwegian's code as false.
    if not re.fullmatch(r"[A-Za-z]{2}([-_]\w+)*", text):
        raise ValueError("give a code of two letters, such as de or ko")
    code = text[:2].lower()
    if code in _COUNTRIES:
        raise ValueError(f"{code} is the code of a country, and its language is {_COUNTRIES[code]}")
    return code
