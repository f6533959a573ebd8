"""A parallel corpus as tokens, read as the normalizer will read requests."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from sys import intern

from motet_models.bundle import Draft
from motet_models.casing import train_truecaser
from motet_shared.languages import language, parse_pair
from motet_shared.languages.default import Token
from motet_shared.symbols import placeholder
from motet_shared.text.protected import span_finders
from motet_shared.text.spans import MASK, Finder, Found, find_spans, mask_spans

Sentences = list[list[str]]


def prepare_corpus(draft: Draft, pairs: Iterable[tuple[str, str]]) -> tuple[Sentences, Sentences]:
    """The source and target tokens of each pair. Also trains and saves the truecaser."""
    source, target = map(language, parse_pair(draft.card.pair))
    sources, cased_targets = [], []
    finders, lower = span_finders(source), _Lower()
    for source_text, target_text in pairs:
        source_spans, target_spans = _twins(source_text, target_text, finders)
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


def _twins(
    source_text: str, target_text: str, finders: Sequence[Finder]
) -> tuple[list[Found], list[Found]]:
    """The spans that both sides have equally often. Any other is ordinary text."""
    source_spans = find_spans(source_text, finders)
    if not source_spans:
        return [], []
    target_spans = find_spans(target_text, finders)
    in_source = Counter(span.text.lower() for span in source_spans)
    in_target = Counter(span.text.lower() for span in target_spans)
    twins = {text for text, count in in_source.items() if in_target[text] == count}
    return (
        [span for span in source_spans if span.text.lower() in twins],
        [span for span in target_spans if span.text.lower() in twins],
    )


def _words(tokenise: Callable[[str], list[Token]], text: str, spans: Sequence[Found]) -> list[str]:
    kinds = (span.kind for span in spans)
    tokens = tokenise(mask_spans(text, spans))
    return [placeholder(next(kinds)) if token == MASK else intern(token) for _, token in tokens]
