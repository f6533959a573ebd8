"""Finds a glossary's terms, as spans that hold their translation."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import Any

from motet_shared.languages.base import LETTER, Language
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.protected import VERBATIM
from motet_shared.text.sentences import is_layout
from motet_shared.text.spans import TextSpan, find_spans

TERM = "term"

_INSIDE_WORD = LazyPattern(rf"(?<={LETTER})(?={LETTER})|(?<=\d[.,:])(?=\d)|(?<=\d)(?=[.,:]\d)")
_SURE_LENGTH = 4
"""So many characters do not meet by chance, wherever a segmenter cuts them."""
_ENTRY = ""
"""The key under which a trie node keeps the entries that end there."""


class Glossary:
    """Takes the longest term at each place, in any case or script, and as whole words.

    A term never cuts into a link or a code, but may hold one.
    """

    def __init__(
        self, entries: Iterable[tuple[str, str]], source: Language, target: Language
    ) -> None:
        self._source, self._target = source, target
        self._fold = cache(partial(_fold, source))
        self._trie: dict[str, Any] = {}
        for term, translation in entries:
            key = " ".join("".join(map(self._fold, term)).split())
            if key and translation.strip():
                node = self._trie
                for character in key:
                    node = node.setdefault(character, {})
                node.setdefault(_ENTRY, {})[self._case_key(term)] = translation.strip()

    def __call__(self, text: str) -> Iterator[TextSpan]:
        folded = "".join(map(self._fold, text))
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

        done = 0
        for start, character in enumerate(folded):
            if start < done or character not in self._trie or not is_edge(start):
                continue
            for end, entries in reversed([*self._matches(folded, start)]):
                translation = entries.get(self._case_key(text[start:end])) or entries.get("")
                if translation and is_edge(end) and is_whole_words(start, end):
                    tokens = tuple(t.lower() for _, t in self._target.target_tokens(translation))
                    # A term that stays as it is, such as npm, never takes a capital.
                    kind = "code" if translation == text[start:end] else TERM
                    yield TextSpan(start, end, kind, translation, tokens)
                    done = end
                    break

    def _matches(self, folded: str, start: int) -> Iterator[tuple[int, dict[str, str]]]:
        node = self._trie
        for at in range(start, len(folded)):
            if folded[at] == " " == folded[at - 1]:
                continue
            if folded[at] not in node:
                return
            node = node[folded[at]]
            if _ENTRY in node:
                yield at + 1, node[_ENTRY]

    def _case_key(self, term: str) -> str:
        """Distinguishes an acronym such as "US" from the ordinary word in lower case."""
        return term if term in self._source.acronyms else ""


def _fold(source: Language, character: str) -> str:
    """Normalises a character for matching, to exactly one character, so that offsets are kept."""
    if character.isspace() and not is_layout(character):
        return " "
    folded = source.unify(character).lower().replace("’", "'")
    return folded if len(folded) == 1 else character
