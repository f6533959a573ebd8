"""The word lists of pyspellchecker (MIT licence), which count the words of film subtitles."""

import gzip
from functools import cache
from heapq import nlargest
from importlib.util import find_spec
from pathlib import Path

import msgspec

LISTED_LANGUAGES = frozenset(("de", "en", "es", "fr", "it", "nl", "pt"))
_COMMON_WORDS = 20_000


def read_word_counts(code: str) -> dict[str, int]:
    package = find_spec("spellchecker")
    assert package and package.origin  # noqa: PT018
    packed = Path(package.origin).with_name("resources") / f"{code}.json.gz"
    return msgspec.json.decode(gzip.decompress(packed.read_bytes()), type=dict[str, int])


@cache
def common_words(code: str) -> dict[str, int]:
    """A language's commonest words and their ranks. Empty if it has no list."""
    counts = read_word_counts(code) if code in LISTED_LANGUAGES else {}
    return {
        word: rank for rank, word in enumerate(nlargest(_COMMON_WORDS, counts, counts.__getitem__))
    }
