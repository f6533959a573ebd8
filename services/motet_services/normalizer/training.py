"""A parallel corpus as tokens, read as the normalizer will read requests."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from sys import intern

from motet_models.bundle import Draft
from motet_models.casing import train_truecaser
from motet_shared.languages import language, parse_pair
from motet_shared.languages.default import Language, Token
from motet_shared.numerals.finder import QuantityFinder
from motet_shared.symbols import placeholder
from motet_shared.text.protected import span_finders
from motet_shared.text.spans import MASK, Found, find_spans, mask_spans

Sentences = list[list[str]]


def prepare_corpus(draft: Draft, pairs: Iterable[tuple[str, str]]) -> tuple[Sentences, Sentences]:
    """The source and target tokens of each pair. Also trains and saves the truecaser."""
    source, target = map(language, parse_pair(draft.card.pair))
    sources, cased_targets = [], []
    twins, lower = _Twins(source, target), _Lower()
    for source_text, target_text in pairs:
        source_spans, target_spans = twins(source_text, target_text)
        words = _words(source.source_tokens, source_text, source_spans)
        sources.append([lower[word] for word in words])
        cased_targets.append(_words(target.target_tokens, target_text, target_spans))
    train_truecaser(draft, cased_targets)
    return sources, [[lower[word] for word in words] for words in cased_targets]


class _Lower(dict[str, str]):
    """Lower-cases each word once, so that a corpus holds one string for all its occurrences."""

    def __missing__(self, word: str) -> str:
        self[word] = word.lower()
        return self[word]


class _Twins:
    """Finds the spans that both sides have equally often. Any other is ordinary text."""

    def __init__(self, source: Language, target: Language) -> None:
        self._in_source = span_finders(source, target)
        self._in_target = span_finders(source, target, in_target=True)
        self._in_words = QuantityFinder(target.numerals, target.numerals, loose=True)

    def __call__(self, source_text: str, target_text: str) -> tuple[list[Found], list[Found]]:
        source_spans = find_spans(source_text, self._in_source)
        if not source_spans:
            return [], []
        target_spans = find_spans(target_text, self._in_target)
        wanted, found = (Counter(map(_meaning, spans)) for spans in (source_spans, target_spans))
        if any(span.value and not found[span.value] for span in source_spans):
            worded = find_spans(target_text, [lambda _: target_spans, self._in_words])
            target_spans = [one for one in worded if one in target_spans or not found[one.value]]
            found = Counter(map(_meaning, target_spans))
        source_spans = [one for one in source_spans if found[key := _meaning(one)] == wanted[key]]
        kinds = {_meaning(span): span.kind for span in source_spans}
        return [one._replace(kind=kinds[_meaning(one)]) for one in source_spans], [
            one._replace(kind=kinds[key]) for one in target_spans if (key := _meaning(one)) in kinds
        ]


def _meaning(span: Found) -> Hashable:
    return span.value or span.text.lower()


def _words(tokenise: Callable[[str], list[Token]], text: str, spans: Sequence[Found]) -> list[str]:
    kinds = (span.kind for span in spans)
    tokens = tokenise(mask_spans(text, spans))
    return [placeholder(next(kinds)) if token == MASK else intern(token) for _, token in tokens]
