"""Numbers, dates and times as phrase options that compete with the table's (I²R 2010, 4.2.2)."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise

from motet_services.normalizer.unknown import Groups, Word
from motet_shared.documents import SentenceLayout
from motet_shared.languages.base import Language
from motet_shared.meaning.comparison import Mismatch
from motet_shared.meaning.facts import NUMBER, Fact
from motet_shared.numerals.finder import QuantityFinder
from motet_shared.sentence import PhraseOption, Sentence
from motet_shared.symbols import is_placeholder
from motet_shared.text.parallel import SharedSpanFinder
from motet_shared.text.spacing import detokenise
from motet_shared.text.spans import MASK, TextSpan, find_spans

_LONGEST_OPTION = 7

Extents = Sequence[tuple[int, int]]
Resolver = Callable[[Word], list[Word]]


class ValueOptions:
    def __init__(self, source: Language, target: Language) -> None:
        self._source, self._target = source, target
        self._finder = QuantityFinder(source.numerals, target.numerals)

    def too_long(self, text: str) -> Iterator[TextSpan]:
        """Finds the values that no phrase could cover. They stay spans."""
        for span in self._finder(text):
            if len(self._source.target_tokens(text[span.start : span.end])) > _LONGEST_OPTION:
                yield span._replace(target=tuple(map(str.lower, self._tokens(span))))

    def set_apart(self, typed: Groups, groups: Groups, resolve: Resolver) -> Groups:
        """The replacements of unknown words, made again where they cut a value or hide it."""
        shown = [[(w.space, MASK if w.span else w.written) for w in words] for words in typed]
        texts = ["".join(chain.from_iterable(words)) for words in shown]
        edges, groups = [*accumulate(map(len, texts), initial=0)], [*groups]
        spans = [*self._finder("".join(texts))]
        for at, words in enumerate(typed):
            if len(words) != 1 or words[0].span:
                continue
            start, end = edges[at] + len(words[0].space), edges[at + 1]
            own = [
                (s.start - start, s.end - start) for s in spans if s.start < end and start < s.end
            ]
            if own and not _keeps_whole(groups[at], own, end - start):
                groups[at] = [*_cut(words[0], own, resolve)]
        return groups

    def find(self, sentence: Sentence, layout: SentenceLayout) -> tuple[PhraseOption, ...]:
        """An option for each value that begins and ends with a word."""
        words = zip(layout.spaces, layout.written, sentence.tokens, strict=True)
        pieces = [(space, MASK if is_placeholder(token) else word) for space, word, token in words]
        edges = [*accumulate(map(len, chain.from_iterable(pieces)))]
        starts = {edge: at for at, edge in enumerate(islice(edges, 0, None, 2))}
        ends = {edge: at for at, edge in enumerate(islice(edges, 1, None, 2), 1)}
        return tuple(
            PhraseOption(starts[span.start], ends[span.end], self._tokens(span))
            for span in self._finder("".join(chain.from_iterable(pieces)))
            if span.start in starts and span.end in ends
        )

    def _tokens(self, span: TextSpan) -> tuple[str, ...]:
        return tuple(token for _, token in self._target.target_tokens(span.text))


def _keeps_whole(group: Sequence[Word], values: Extents, length: int) -> bool:
    edges = {*accumulate((len(word.written) for word in group), initial=0)}
    cuts = {min(max(edge, 0), length) for edge in chain.from_iterable(values)}
    return cuts | {length} <= edges and not any(word.span for word in group)


def _cut(word: Word, values: Extents, resolve: Resolver) -> Iterator[Word]:
    """The parts of a word that are in a value as they are, and the replacements of the others."""
    inner = (edge for edge in chain.from_iterable(values) if 0 < edge < len(word.written))
    for start, end in pairwise(sorted({0, *inner, len(word.written)})):
        piece = Word("" if start else word.space, word.written[start:end])
        yield from [piece] if any(low <= start < high for low, high in values) else resolve(piece)


class ValueComparer:
    """A phrase may word a value otherwise than its rule does, but it may not change it."""

    def __init__(self, source: Language, target: Language) -> None:
        self._source, self._target = source, target
        self._shared = SharedSpanFinder(target, target)

    def mismatches(self, sentence: Sentence, words: Sequence[str]) -> Iterator[Mismatch]:
        rest = f" {' '.join(words).lower()} "
        for option in sentence.options:
            literal = f" {' '.join(option.target).lower()} "
            if literal in rest:
                rest = rest.replace(literal, " | ", 1)
            elif not self._has_value(rest.split(), option):
                typed = (" " * self._source.spaced).join(sentence.tokens[option.start : option.end])
                yield Mismatch(Fact(NUMBER, typed, typed), is_dropped=True)

    def _has_value(self, words: Sequence[str], option: PhraseOption) -> bool:
        found = find_spans(detokenise(self._target, option.target), self._shared.in_source)
        wanted = [span._replace(target=()) for span in found]
        kept, _ = self._shared.among(wanted, detokenise(self._target, words))
        return 0 < len(kept) == len(wanted)
