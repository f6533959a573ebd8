"""The names that a corpus always translates alike, so that a lost or invented one shows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from motet_shared.meaning.comparison import Mismatch
from motet_shared.meaning.facts import NAME, Fact

Tokens = Sequence[str]
Renderings = dict[str, list[tuple[str, ...]]]
"""For each name of the cased language, in lower case, its wordings in the other's tokens."""

_LEAST_SENTENCES = 4
_MOST_SENTENCES = 200
_LONGEST_RENDERING = 4
_CANDIDATES = 12
_RELIABILITY = 0.9
"""How often a name must have a capital, come with a rendering, and be what a rendering means."""


def learn_renderings(cased: Sequence[Tokens], other: Sequence[Tokens]) -> Renderings:
    """Takes the two sides of a corpus: in their own case. The first must have capitals."""
    names, other = _names(cased), [[*map(str.lower, each)] for each in other]
    rows, by_token = defaultdict[str, set[int]](set), defaultdict[str, set[int]](set)
    for row, (sentence, translation) in enumerate(zip(cased, other, strict=True)):
        for name in names.intersection(map(str.lower, sentence)):
            rows[name].add(row)
        for token in translation:
            by_token[token].add(row)
    found = {
        name: _renderings_of(rows[name], other, by_token)
        for name in sorted(rows)
        if len(rows[name]) >= _LEAST_SENTENCES
    }
    return {name: renderings for name, renderings in found.items() if renderings}


def _names(sentences: Sequence[Tokens]) -> set[str]:
    """The words that nearly always have a capital, and are not just part of a longer name."""
    inner = Counter(word for sentence in sentences for word in sentence[1:])
    joined = Counter(
        word
        for sentence in sentences
        for pair in pairwise(sentence[1:])
        if pair[0].istitle() and pair[1].istitle()
        for word in pair
    )
    return {
        word.lower()
        for word, count in inner.items()
        if word.istitle() and word.isalpha() and len(word) > 1
        if count >= _RELIABILITY * (count + inner[word.lower()]) and 2 * joined[word] < count
    }


def _renderings_of(
    rows: set[int], sentences: Sequence[Tokens], by_token: Mapping[str, set[int]]
) -> list[tuple[str, ...]]:
    """The n-grams that nearly always mean the name, if together they nearly always translate it."""
    sample = sorted(rows)[:: len(rows) // _MOST_SENTENCES + 1]
    counts = Counter(ngram for row in sample for ngram in dict.fromkeys(_ngrams(sentences[row])))
    renderings, uncovered = [], set(rows)
    for ngram in sorted(counts, key=lambda ngram: (-counts[ngram], -len(ngram)))[:_CANDIDATES]:
        holders = set.intersection(*(by_token[token] for token in ngram))
        is_reliable = len(holders & rows) >= _RELIABILITY * len(holders)
        written = "".join(ngram)
        if is_reliable and len(holders & uncovered) > 1 and written.isalpha() and len(written) > 1:
            renderings.append(ngram)
            uncovered -= holders
    return renderings if len(uncovered) <= (1 - _RELIABILITY) * len(rows) else []


def _ngrams(tokens: Tokens) -> Iterator[tuple[str, ...]]:
    for length in range(1, _LONGEST_RENDERING + 1):
        yield from zip(*(tokens[at:] for at in range(length)), strict=False)


class NameComparer:
    def __init__(self, renderings: Renderings, source_is_cased: bool) -> None:
        self._source_is_cased = source_is_cased
        self._written = {name: [*map("".join, each)] for name, each in renderings.items()}
        self._names = defaultdict[tuple[str, ...], list[str]](list)
        for name, each in renderings.items():
            for rendering in each:
                self._names[rendering].append(name)
        self._by_first_token = defaultdict[str, list[tuple[str, ...]]](list)
        for rendering in self._names:
            self._by_first_token[rendering[0]].append(rendering)

    def mismatches(self, source: Tokens, target: Tokens) -> list[Mismatch]:
        """Takes lower-case tokens. A copy, or a word such as "Londoner", keeps a name."""
        cased, other = (source, target) if self._source_is_cased else (target, source)
        names, starts = self._written.keys() & cased, self._by_first_token.keys() & other
        if not (names or starts):
            return []
        text = "".join(other)
        unrendered = [
            name.title()
            for name in sorted(names)
            if name not in other and not any(each in text for each in self._written[name])
        ]
        unnamed = [
            written
            for start in sorted(starts)
            for rendering in self._by_first_token[start]
            if (written := "".join(rendering)) in text
            if not any(word[:3] == name[:3] for name in self._names[rendering] for word in cased)
        ]
        return [
            *(Mismatch(Fact(NAME, each, each), self._source_is_cased) for each in unrendered),
            *(Mismatch(Fact(NAME, each, each), not self._source_is_cased) for each in unnamed),
        ]
