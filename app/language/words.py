"""Text as the linker compares it: without case, accents or punctuation."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

# Words that join the parts of a name and say nothing of their own.
JOINERS = frozenset({"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "the", "to"})
AUXILIARIES = frozenset({"is", "was", "were", "are", "be", "been", "do", "does", "did", "had", "has", "have"})
# Words of grammar. They may be part of a name, but are never taken for one alone.
GRAMMAR = JOINERS.union(
    AUXILIARIES | {"no", "not"},
    {"what", "which", "who", "whom", "whose", "when", "where", "how", "many", "much", "that", "this"},
    {"it", "its", "his", "her", "their", "he", "she", "they", "we", "our", "there"},
    {"with", "as", "than", "or"},
)

_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "’": "'", "‘": "'"}
)
_ACCENT = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"\d+(?:\.\d+)+|[^\W_]+[+#]*|[+#]+")  # 3.11 and C++ keep what tells them from 31.1 and C
_APOSTROPHE = re.compile(r"'s\b|'")
_INITIALS = re.compile(r"(?<=\b[a-z])(?:\.? ?|&)(?=[a-z]\b)")
_STEMMER = Stemmer.Stemmer("english", 0)  # its own cache is slow on words that come once


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(_PLAIN_LETTERS)


def words(text: str) -> list[str]:
    """`George H. W. Bush's` gives george, hw, bush."""
    if text.isascii() and text.isalnum():
        return [text.lower()]
    return _WORD.findall(_INITIALS.sub("", _APOSTROPHE.sub("", fold(text))))


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in JOINERS]


def spelling(text: str) -> str:
    """The letters and digits alone, so that `J. D. Vance` and `jd vance` are one name."""
    if text.isascii() and text.isalnum():
        return text.lower()
    return "".join(_WORD.findall(fold(text).replace("&", "and")))


@lru_cache(50_000)
def stem(word: str) -> str:
    """What president, presidents and presidency share; also leader and leadership, and 007 and 7."""
    if word.isdigit():
        return word.lstrip("0") or "0"
    return _STEMMER.stemWord(word.removesuffix("ship") if len(word) > 8 else word)
