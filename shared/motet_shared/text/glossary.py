"""Finds a glossary's terms, as spans that hold their translation."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from motet_shared.cancellation import stop_if_cancelled
from motet_shared.languages.base import LETTER, Language
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.protected import VERBATIM
from motet_shared.text.sentences import is_layout
from motet_shared.text.spans import TextSpan, find_spans

TERM = "term"

_INSIDE_WORD = LazyPattern(rf"(?<={LETTER})(?={LETTER})|(?<=\d[.,:])(?=\d)|(?<=\d)(?=[.,:]\d)")
_SURE_LENGTH = 4
"""So many characters do not meet by chance, wherever a segmenter cuts them."""


class Glossary:
    """Takes the longest term at each place, in any case or script, and as whole words.

    A term never cuts into a link or a code, but may hold one.
    """

    def __init__(
        self, entries: Iterable[tuple[str, str]], source: Language, target: Language
    ) -> None:
        self._source, self._target = source, target
        self._translations: dict[tuple[str, str], str] = {}
        """By a term's folded form and its case key."""
        for term, translation in entries:
            stop_if_cancelled()
            if (key := " ".join(_fold(source, term).split())) and translation.strip():
                self._translations[key, self._case_key(term)] = translation.strip()
        self._terms = _PrefixIndex(key for key, _ in self._translations)

    def __call__(self, text: str) -> Iterator[TextSpan]:
        folded = _fold(self._source, text)
        protected = {
            at for span in find_spans(text, VERBATIM) for at in range(span.start + 1, span.end)
        }

        edges = cache(lambda: self._source.word_edges(folded))

        def is_whole_words(start: int, end: int) -> bool:
            allowed = edges() if end - start < _SURE_LENGTH else None
            return allowed is None or all(at in allowed or is_spaced(at) for at in (start, end))

        def is_spaced(at: int) -> bool:
            return any(map(str.isascii, folded[max(at - 1, 0) : at + 1]))

        def is_edge(at: int) -> bool:
            return at not in protected and not _INSIDE_WORD.compiled.match(folded, at)

        @cache
        def tokens(translation: str) -> tuple[str, ...]:
            return tuple(token.lower() for _, token in self._target.target_tokens(translation))

        # Terms are looked up with one space for each run of them.
        offsets = [at for at, each in enumerate(folded) if each != " " or folded[at - 1] != " "]
        squeezed, done = "".join(map(folded.__getitem__, offsets)), 0
        for place, start in enumerate(offsets):
            if start < done or folded[start] not in self._terms.initials or not is_edge(start):
                continue
            stop_if_cancelled()
            for key in self._terms.starting_at(squeezed, place):
                end = offsets[place + len(key) - 1] + 1
                translation = self._translation(key, text[start:end])
                if translation and is_edge(end) and is_whole_words(start, end):
                    # A term that stays as it is, such as npm, never takes a capital.
                    kind = "code" if translation == text[start:end] else TERM
                    yield TextSpan(start, end, kind, translation, tokens(translation))
                    done = end
                    break

    def _translation(self, key: str, written: str) -> str | None:
        find = self._translations.get
        return find((key, self._case_key(written))) or find((key, ""))

    def _case_key(self, term: str) -> str:
        """Distinguishes an acronym such as "US" from the ordinary word in lower case."""
        return term if term in self._source.acronyms else ""


indexed_glossary = lru_cache(maxsize=16)(Glossary)
"""Its look-up hashes every entry, so keep the result for as long as it is needed."""


class _PrefixIndex:
    """Sorted keys, which take a hundredth of the memory of a trie of dictionaries."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = sorted({"", *keys})
        self._longest = max(map(len, self._keys))
        self.initials = {key[:1] for key in self._keys}
        self._parents = [0]
        """For each key, the place of the longest other key that it starts with."""
        for before, key in enumerate(self._keys[1:]):
            self._parents.append(self._longest_prefix(key, before))

    def starting_at(self, text: str, start: int) -> Iterator[str]:
        """The keys that the text has there, longest first."""
        rest = text[start : start + self._longest]
        at = self._longest_prefix(rest, bisect_right(self._keys, rest) - 1)
        while at:
            yield self._keys[at]
            at = self._parents[at]

    def _longest_prefix(self, text: str, at: int) -> int:
        """Any key that a text starts with also starts key `at`, the last to sort before it."""
        while not text.startswith(self._keys[at]):
            at = self._parents[at]
        return at


def _fold(source: Language, text: str) -> str:
    return text.translate({ord(each): _fold_character(source, each) for each in set(text)})


@lru_cache(maxsize=1 << 15)
def _fold_character(source: Language, character: str) -> str:
    """Normalises a character for matching, to exactly one character, so that offsets are kept."""
    stop_if_cancelled()
    if character.isspace() and not is_layout(character):
        return " "
    folded = source.unify(character).lower().replace("’", "'")
    return folded if len(folded) == 1 else character
