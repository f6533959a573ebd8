"""The first stage: tokenises the corpus and encodes it as word ids."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np

from motet.training.bitext import BITEXT, HELD, OUTSIDE_RULES, Bitext
from motet.training.context import TrainingContext
from motet.training.gold_links import retokenised
from motet.training.reuse import DICTIONARY_CHOICES, base_dictionary_choices
from motet.training.selection import MAX_TOKENS, Tokens
from motet.training_data.stored import StoredPair, StoredPairs
from motet_models import parts
from motet_models.arrays.ragged import Ragged, stacked
from motet_models.arrays.types import Ints
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Draft
from motet_models.dictionary.fallback import encode_options
from motet_models.dictionary.options import look_outside
from motet_models.names.translation import find_names, save_heads
from motet_models.parts import vocabularies
from motet_models.search.storage import view_of
from motet_models.views.characters import Characters
from motet_models.views.given import save_given_words
from motet_services.normalizer.training import learn_case, tokenise_corpus
from motet_shared.languages import language, parse_pair
from motet_shared.text import target_tokens

Pair = tuple[Tokens, Tokens]


def tokenise(context: TrainingContext) -> None:
    """Saves the bitext, the vocabularies, and what the normalizer learns from the corpus."""
    draft, recipe, (bitext, held) = context.draft, context.recipe, _encode_inputs(context)
    draft.save(parts.NUMBERS, recipe.numbers)
    words = vocabularies(draft)
    outside = base_dictionary_choices(context) or look_outside(
        draft.card.pair, bitext.sentence_pairs(), words, recipe.dictionary
    )
    draft.save(DICTIONARY_CHOICES, outside)
    entries = _encoded(words, outside.attested)
    draft.save(BITEXT, _with_entries(bitext, *entries))
    draft.save(HELD, held)
    draft.save(OUTSIDE_RULES, encode_options(draft, outside.options))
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


def _encode_inputs(context: TrainingContext) -> tuple[Bitext, Bitext]:
    """The pairs to learn from now, and those to fold in. The vocabularies cover both."""
    draft, inputs, count = context.draft, context.inputs, len(context.inputs.corpora)
    tokenised, groups = _tokenise_corpora(context)
    size = int((groups < count).sum())
    pairs, held = tokenised[:size], tokenised[size:]

    source, target = parse_pair(draft.card.pair)
    read, write = partial(_source_tokens, source), partial(target_tokens, target)
    gold = [retokenised(pair, read, write) for pair in inputs.extras.gold_links]
    gold = [pair for pair in gold if _fits(pair.source, pair.target)]
    entries: list[Pair] = [
        (read(entry.source), write(text))
        for entry in inputs.extras.dictionary
        for text in entry.references
    ]
    entries = [entry for entry in entries if _fits(*entry)]
    if context.recipe.names and "zh" in (source, target):
        entries += _name_entries(draft, pairs)

    pairs += [(pair.source, pair.target) for pair in gold]
    for side, part in enumerate((parts.SOURCE_WORDS, parts.TARGET_WORDS)):
        draft.save(part, Vocabulary.counted(pair[side] for pair in chain(pairs, entries, held)))
    words = vocabularies(draft)
    links = Ragged.of([[*chain.from_iterable(pair.links)] for pair in gold])
    bitext = Bitext(*_encoded(words, pairs), len(pairs), links)
    return (
        _with_entries(bitext, *_encoded(words, entries)),
        Bitext(*_encoded(words, held), len(held), Ragged.of([])),
    )


def _tokenise_corpora(context: TrainingContext) -> tuple[list[Pair], Ints]:
    """The usable pairs of the corpora and then of their held-out parts, and which each is from.

    It stores them in the model, for training that extends it.
    """
    draft, inputs, count = context.draft, context.inputs, len(context.inputs.corpora)
    groups = [
        [(example.source, text) for example in group for text in example.references]
        for group in (*inputs.corpora, *inputs.held)
    ]
    pairs = _with_tokens(context, [*chain.from_iterable(groups)])
    cased = ((each.source_tokens.split(), each.target_tokens.split()) for each in pairs)
    sources, targets = learn_case(draft, cased)
    kept = context.pair_filter.tokenised(sources, targets)
    owners = np.arange(len(groups), dtype=np.int32).repeat([*map(len, groups)])[kept]
    stored: list[list[StoredPair]] = [[] for _ in range(2 * count)]
    for row, owner in zip(kept, owners.tolist(), strict=True):
        stored[owner].append(pairs[row])
    StoredPairs(stored[:count], stored[count:]).save(draft)
    return [(sources[row], targets[row]) for row in kept], owners


def _with_tokens(context: TrainingContext, texts: Sequence[tuple[str, str]]) -> list[StoredPair]:
    """A base's pairs have their tokens already, unless it treated numbers otherwise."""
    base, masks_values = context.base, context.recipe.numbers == "spans"
    is_alike = base and (parts.number_mode(base.model) == "spans") == masks_values
    earlier = base.pairs.everything if base and is_alike else ()
    pairs = {(each.source, each.target): each for each in earlier}
    new = [text for text in dict.fromkeys(texts) if text not in pairs]
    for text, tokens in zip(
        new, tokenise_corpus(context.draft.card.pair, new, masks_values), strict=True
    ):
        pairs[text] = StoredPair(*text, " ".join(tokens[0]), " ".join(tokens[1]))
    return [pairs[text] for text in texts]


def _encoded(words: Sequence[Vocabulary], pairs: Sequence[Pair]) -> tuple[Ragged, Ragged]:
    return words[0].encode(pair[0] for pair in pairs), words[1].encode(pair[1] for pair in pairs)


def _with_entries(bitext: Bitext, sources: Ragged, targets: Ragged) -> Bitext:
    return bitext._replace(
        source=stacked([bitext.source, sources]),
        target=stacked([bitext.target, targets]),
    )


def _name_entries(draft: Draft, pairs: Sequence[Pair]) -> list[Pair]:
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
