"""Tokenises sentence pairs for training. Spans that both sides share become placeholders."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Sequence
from typing import NamedTuple

from motet_shared.languages import language, parse_pair
from motet_shared.languages.base import Language, Token
from motet_shared.numerals.finder import QuantityFinder
from motet_shared.numerals.values import Number
from motet_shared.symbols import placeholder
from motet_shared.text.protected import no_spans, span_finders
from motet_shared.text.spans import MASK, Finder, TextSpan, find_spans, mask_spans


class MaskedPair(NamedTuple):
    """A pair in the form of `Sentence.text`, with one MASK for each span that both sides have."""

    source: str
    target: str
    spans: tuple[TextSpan, ...] = ()
    """The source's."""
    order: tuple[int, ...] = ()
    """For each MASK of the target, the index of its span."""


def mask_pairs(pair: str, texts: Sequence[tuple[str, str]]) -> list[MaskedPair]:
    source, target = map(language, parse_pair(pair))
    shared_spans, masked = SharedSpanFinder(source, target), []
    for source_text, target_text in texts:
        source_spans, target_spans = shared_spans(source_text, target_text)
        order = span_order(source_spans, target_spans)
        sides = (
            "".join(map("".join, side.target_tokens(mask_spans(text, spans)))).lstrip()
            for side, text, spans in (
                (source, source_text, source_spans),
                (target, target_text, target_spans),
            )
        )
        masked.append(MaskedPair(next(sides), next(sides), tuple(source_spans), tuple(order)))
    return masked


def tokenise_pairs(
    pair: str, texts: Sequence[tuple[str, str]], masks_values: bool = True
) -> list[tuple[list[str], list[str]]]:
    """The source and target tokens of each pair, in their own case."""
    source, target = map(language, parse_pair(pair))
    shared_spans, tokenised = SharedSpanFinder(source, target, masks_values), []
    for source_text, target_text in texts:
        source_spans, target_spans = shared_spans(source_text, target_text)
        source_words = _words(source.source_tokens, source_text, source_spans)
        tokenised.append((source_words, _words(target.target_tokens, target_text, target_spans)))
    return tokenised


def span_order(source_spans: Sequence[TextSpan], target_spans: Sequence[TextSpan]) -> list[int]:
    """For each shared span of the target, the index of the source's."""
    unpaired, order = [*map(_key, source_spans)], []
    for span in target_spans:
        order.append(unpaired.index(_key(span)))
        unpaired[order[-1]] = None
    return order


class SharedSpanFinder:
    """Finds the spans that both sides have equally often. Any other is ordinary text."""

    def __init__(self, source: Language, target: Language, masks_values: bool = True) -> None:
        values = None if masks_values else no_spans
        self.in_source = span_finders(source, target, values=values)
        self._in_target = span_finders(source, target, in_target=True, values=values)
        self._in_words = [
            QuantityFinder(target.numerals, target.numerals, [rule])
            for rule in target.numerals.loose_rules()
        ]

    def __call__(self, source_text: str, target_text: str) -> tuple[list[TextSpan], list[TextSpan]]:
        return self.among(find_spans(source_text, self.in_source), target_text)

    def among(
        self, spans: Sequence[TextSpan], target_text: str
    ) -> tuple[list[TextSpan], list[TextSpan]]:
        """The same, given the source's spans."""
        # A span with target tokens is placed by its words, so the models must see such words.
        source_spans = [one for one in spans if not one.target]
        if not source_spans:
            return [], []
        wanted = Counter(map(_key, source_spans))
        target_spans = find_spans(target_text, self._in_target)
        for finder in self._in_words:
            if missing := {one.value for one in source_spans if one.value} - {
                *map(_key, target_spans)
            }:
                target_spans = _with_words(target_text, target_spans, finder, missing, wanted)
        found = Counter(map(_key, target_spans))
        kinds = {key: one.kind for one in source_spans if found[key := _key(one)] == wanted[key]}

        def shared(spans: list[TextSpan]) -> list[TextSpan]:
            return [one._replace(kind=kinds[_key(one)]) for one in spans if _key(one) in kinds]

        return shared(source_spans), shared(target_spans)


def _with_words(
    text: str,
    spans: list[TextSpan],
    finder: Finder,
    missing: Container[Hashable],
    wanted: Container[Hashable],
) -> list[TextSpan]:
    """Adds words that have a missing value. They may take in a number that nothing else wants."""
    kept = [one for one in spans if _key(one) in wanted or not isinstance(one.value, Number)]
    found = find_spans(text, [lambda _: kept, finder])
    return [one for one in found if one in kept or one.value in missing]


def _key(span: TextSpan) -> Hashable:
    return span.value or span.text.lower()


def _words(
    tokenise: Callable[[str], list[Token]], text: str, spans: Sequence[TextSpan]
) -> list[str]:
    kinds = (span.kind for span in spans)
    tokens = tokenise(mask_spans(text, spans))
    return [placeholder(next(kinds)) if token == MASK else token for _, token in tokens]
