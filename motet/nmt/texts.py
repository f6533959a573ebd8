"""The pairs of texts that a neural model learns from."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain
from typing import NamedTuple

from motet.corpus import Example
from motet.training.bitext import OUTSIDE_RULES
from motet.training.context import TrainingContext
from motet_models.arrays.parallel import map_in_processes
from motet_models.arrays.ragged import Ragged
from motet_models.dictionary.fallback import FallbackRules
from motet_models.dictionary.options import DICTIONARY, ORIGINS
from motet_models.parts import vocabularies
from motet_shared.languages import Language, language, parse_pair
from motet_shared.symbols import is_placeholder
from motet_shared.text.glossary import TERM
from motet_shared.text.parallel import MaskedPair, mask_pairs
from motet_shared.text.sentences import split_sentences
from motet_shared.text.spacing import detokenise
from motet_shared.text.spans import MASK, TextSpan

_CHUNK_SIZE = 4000
_SPLIT_TOLERANCE = 2.0
"""Sentences are paired only if each pair's length ratio is this near that of the whole texts."""
_TERM_SHARE, _MIN_TERM_PAIRS = 0.06, 1000
_FUNCTION_WORDS = 0.35
"""The commonest words, which make up this share of a text, are never terms."""


class NmtTexts(NamedTuple):
    corpus: list[MaskedPair]
    dev: list[MaskedPair]
    terms: list[MaskedPair]
    """Pairs with some words masked, as a glossary would mask them."""
    entries: list[MaskedPair]
    """The user's dictionary, and the built-in one's entries that the corpus bears out."""
    other_entries: list[MaskedPair]
    """The built-in dictionary's first translation of any other word."""
    target_text: list[str]


def collect_texts(context: TrainingContext) -> NmtTexts:
    draft, bitext, inputs = context.draft, context.bitext, context.inputs
    languages = [*map(language, parse_pair(draft.card.pair))]

    def decoded(*sides: Ragged) -> list[MaskedPair]:
        source, target = (
            [detokenise(its_language, tokens) for tokens in words.decode(side)]
            for its_language, words, side in zip(languages, vocabularies(draft), sides, strict=True)
        )
        return [*map(MaskedPair, source, target)]

    rows = range(bitext.sentences, bitext.source.row_count)
    outside = draft.load(OUTSIDE_RULES, FallbackRules)
    firsts = ((outside.origins == ORIGINS.index(DICTIONARY)) & (outside.ranks == 0)).nonzero()[0]
    lines = filter(str.strip, inputs.extras.target_text)
    return NmtTexts(
        masked_sentences(draft.card.pair, chain(*inputs.corpora)),
        masked_sentences(draft.card.pair, inputs.dev),
        [*_with_terms(context, *languages)],
        decoded(bitext.source.take(rows), bitext.target.take(rows)),
        decoded(outside.sources.take(firsts), outside.targets.take(firsts)),
        [text for line in lines for text in _sentences(languages[1], line.replace(MASK, " "))],
    )


def masked_sentences(pair: str, examples: Iterable[Example]) -> list[MaskedPair]:
    """A pair that occurs n times is kept √n times, so that stock phrases do not fill the time."""
    texts = [(example.source, text) for example in examples for text in example.references]
    counts = Counter(map_in_processes(partial(_split_and_mask, pair), texts, _CHUNK_SIZE))
    return [each for each, count in counts.items() for _ in range(round(count**0.5))]


def _split_and_mask(pair: str, texts: Sequence[tuple[str, str]]) -> list[MaskedPair]:
    """Requests are translated sentence by sentence, so pairs are split where their sides agree."""
    source, target = map(language, parse_pair(pair))
    pairs: list[tuple[str, str]] = []
    for one, other in texts:
        sources, targets = _sentences(source, one), _sentences(target, other)
        split = [*zip(sources, targets, strict=False)]
        ratios = (len(first) / len(second) * len(other) / len(one) for first, second in split)
        agree = len(sources) == len(targets) > 1 and all(
            1 / _SPLIT_TOLERANCE < ratio < _SPLIT_TOLERANCE for ratio in ratios
        )
        pairs += split if agree else [(one, other)]
    return [each for each in mask_pairs(pair, pairs) if each.source and each.target]


def _sentences(its_language: Language, text: str) -> list[str]:
    tokens = its_language.target_tokens(text)
    return [
        "".join(chain(*tokens[each.start : each.stop])).strip() for each in split_sentences(tokens)
    ]


def _with_terms(context: TrainingContext, *languages: Language) -> Iterator[MaskedPair]:
    """Sentences of the corpus, each with up to three words and their translations masked."""
    corpus, (source_words, target_words) = context.training_data.corpus, vocabularies(context.draft)
    counts = Counter(corpus.source.values.tolist())
    content = _content_words(counts)
    chooser, size = random.Random(context.seed), corpus.source.row_count
    for row in chooser.sample(
        range(size), min(size, max(int(size * _TERM_SHARE), _MIN_TERM_PAIRS))
    ):
        ids, links = corpus.source.row(row).tolist(), corpus.links.row(row).reshape(-1, 2).tolist()
        source = [source_words.words[word] for word in ids]
        target = [target_words.words[word] for word in corpus.target.row(row)]
        if any(map(is_placeholder, source + target)):
            continue
        found = {
            at: span
            for at, word in enumerate(source)
            if word.isalpha() and ids[at] in content and (span := _translation(links, at))
        }
        # Rarer words are likelier to be terms.
        ranked = sorted(found, key=lambda at: counts[ids[at]] * chooser.random())
        chosen = sorted(ranked[: chooser.choice((1, 1, 1, 2, 3))])
        order = sorted(range(len(chosen)), key=lambda index: found[chosen[index]].start)
        for at in (chosen[index] for index in reversed(order)):
            source[at], target[found[at].start : found[at].stop] = MASK, [MASK]
        if chosen:
            texts = [*map(detokenise, languages, (source, target))]
            spans = (TextSpan(0, 0, TERM, ""),) * len(chosen)
            yield MaskedPair(texts[0], texts[1], spans, tuple(order))


def _content_words(counts: Counter[int]) -> set[int]:
    ranked, total = counts.most_common(), counts.total()
    commoner = accumulate((count for _, count in ranked), initial=0)
    return {
        word
        for (word, _), before in zip(ranked, commoner, strict=False)
        if before / total > _FUNCTION_WORDS
    }


def _translation(links: Sequence[Sequence[int]], position: int) -> range:
    """The target tokens of a source word, if they are adjacent and translate no other word."""
    own = [target for source, target in links if source == position]
    span = range(min(own), max(own) + 1) if own else range(0)
    is_shared = any(target in span and source != position for source, target in links)
    return range(0) if is_shared or len(span) != len(own) else span
