"""The first stage: tokenises the corpus and encodes it as word ids."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np

from motet.training.bitext import BITEXT, Bitext
from motet.training.context import TrainingContext
from motet.training.gold_links import retokenised
from motet.training.selection import MAX_TOKENS, Tokens
from motet_models import parts
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Draft
from motet_models.dictionary.fallback import add_outside_words
from motet_models.names import find_names, save_heads
from motet_models.search.storage import view_of
from motet_models.views.characters import Characters
from motet_models.views.given import save_given_words
from motet_services.normalizer.training import prepare_corpus
from motet_shared.languages import language, parse_pair
from motet_shared.text import target_tokens


def tokenise(context: TrainingContext) -> None:
    """Saves the bitext, the vocabularies, and what the normalizer learns from the corpus."""
    draft, recipe, bitext = context.draft, context.recipe, _encode_inputs(context)
    draft.save(BITEXT, bitext)
    add_outside_words(draft, bitext.source.take(np.arange(bitext.sentences)), recipe.dictionary)
    context.progress.note(f"training on {context.pair_filter.summary()}")
    if "given" in (*recipe.segmentations, *map(view_of, context.systems)):
        examples = [*chain(*context.inputs.corpora)]
        sides = [each.source for each in examples], [each.references[0] for each in examples]
        for code, texts in zip(parse_pair(draft.card.pair), sides, strict=True):
            if code in Characters.languages:
                save_given_words(draft, [*map(language(code).unify, texts)])
                break


def encode_side(draft: Draft, part: str, sentences: Sequence[Tokens]) -> Ragged:
    """Encodes sentences and saves the vocabulary. Known words keep their ids, for tuned parts."""
    earlier = draft.load(part, Vocabulary).words if part in draft else []
    words = Vocabulary([*earlier, *Vocabulary.counted(sentences).words])
    draft.save(part, words)
    return words.encode(sentences)


def _encode_inputs(context: TrainingContext) -> Bitext:
    draft, inputs = context.draft, context.inputs
    corpora = [
        [(example.source, text) for example in corpus for text in example.references]
        for corpus in inputs.corpora
    ]
    sources, targets = prepare_corpus(draft, chain.from_iterable(corpora))
    kept = context.pair_filter.tokenised(sources, targets)
    pairs: list[tuple[Tokens, Tokens]] = [(sources[row], targets[row]) for row in kept]
    domains = np.repeat(np.arange(len(corpora)), [len(corpus) for corpus in corpora])[kept]

    source, target = parse_pair(draft.card.pair)
    read, write = partial(_source_tokens, source), partial(target_tokens, target)
    gold = [retokenised(pair, read, write) for pair in inputs.extras.gold_links]
    gold = [pair for pair in gold if _fits(pair.source, pair.target)]
    entries: list[tuple[Tokens, Tokens]] = [
        (read(entry.source), write(text))
        for entry in inputs.extras.dictionary
        for text in entry.references
    ]
    entries = [entry for entry in entries if _fits(*entry)]
    if context.recipe.names and "zh" in (source, target):
        entries += _name_entries(draft, pairs)

    pairs += [(pair.source, pair.target) for pair in gold] + entries
    source_side, target_side = zip(*pairs, strict=True)
    return Bitext(
        encode_side(draft, parts.SOURCE_WORDS, source_side),
        encode_side(draft, parts.TARGET_WORDS, target_side),
        np.array([*domains, *[0] * len(gold), *[len(corpora)] * len(entries)], np.int32),
        len(pairs) - len(entries),
        Ragged.of([[*chain.from_iterable(pair.links)] for pair in gold]),
    )


def _name_entries(
    draft: Draft, pairs: Sequence[tuple[Tokens, Tokens]]
) -> list[tuple[Tokens, Tokens]]:
    """Dictionary entries that pair each name with its Pinyin, so that rare names get aligned."""
    if draft.card.pair.startswith("zh-"):
        sightings = find_names(pairs)
        save_heads(draft, sightings)
        words = {word for source, _ in pairs for word in source}
        known = (each for each in sightings if each.name in words)
        return [*dict.fromkeys(((each.name,), (each.spelling,)) for each in known)]
    sightings = find_names(
        (_source_tokens("zh", "".join(target)), source) for source, target in pairs
    )
    return [*dict.fromkeys(((each.spelling,), tuple(each.name)) for each in sightings)]


def _source_tokens(code: str, text: str) -> list[str]:
    return [token.lower() for _, token in language(code).source_tokens(text)]


def _fits(source: Tokens, target: Tokens) -> bool:
    return 0 < len(source) <= MAX_TOKENS and 0 < len(target) <= MAX_TOKENS
