"""Finds a glossary's terms, as spans that hold their translation."""

from collections.abc import Iterable, Iterator
from typing import Any

from motet_shared.languages.default import LETTER, Language
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.protected import VERBATIM
from motet_shared.text.sentences import is_layout
from motet_shared.text.spans import Found, find_spans

TERM = "term"

_INSIDE_WORD = LazyPattern(rf"(?<={LETTER})(?={LETTER})|(?<=\d[.,:])(?=\d)|(?<=\d)(?=[.,:]\d)")
_ENTRY = ""
"""The key of a trie's node for the entry that ends there."""


class Glossary:
    """Takes the longest term at each place, in any case or script, and as whole words.

    A term never cuts into a link or a code, but may hold one.
    """

    def __init__(
        self, entries: Iterable[tuple[str, str]], source: Language, target: Language
    ) -> None:
        self._source, self._target = source, target
        self._folded = _Folded(source)
        self._trie: dict[str, Any] = {}
        for term, translation in entries:
            if (key := " ".join(term.translate(self._folded).split())) and translation.strip():
                node = self._trie
                for character in key:
                    node = node.setdefault(character, {})
                node.setdefault(_ENTRY, {})[self._sense(term)] = translation.strip()

    def __call__(self, text: str) -> Iterator[Found]:
        folded = text.translate(self._folded)
        uncut = {
            at for span in find_spans(text, VERBATIM) for at in range(span.start + 1, span.end)
        }

        def is_edge(at: int) -> bool:
            return at not in uncut and not _INSIDE_WORD.compiled.match(folded, at)

        done = 0
        for start, character in enumerate(folded):
            if start < done or character not in self._trie or not is_edge(start):
                continue
            for end, senses in reversed([*self._matches(folded, start)]):
                translation = senses.get(self._sense(text[start:end])) or senses.get("")
                if translation and is_edge(end):
                    tokens = self._target.target_tokens(translation)
                    yield Found(start, end, TERM, translation, tuple(t.lower() for _, t in tokens))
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

    def _sense(self, term: str) -> str:
        """Keeps an entry for "US" from matching "us"."""
        return term if term in self._source.acronyms else ""


class _Folded(dict[int, str]):
    """For `str.translate`: one character for each, so that offsets stay the same."""

    def __init__(self, source: Language) -> None:
        self._source = source

    def __missing__(self, point: int) -> str:
        character = chr(point)
        folded = self._source.unify(character).lower().replace("’", "'")
        if character.isspace() and not is_layout(character):
            folded = " "
        self[point] = folded if len(folded) == 1 else character
        return self[point]
