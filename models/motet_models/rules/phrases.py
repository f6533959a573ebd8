"""Phrase extraction: every short block of an aligned corpus is a rule."""

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.align.spans import consistent_blocks
from motet_models.arrays.bits import extend_hash
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Flags, Ints, Records, frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.reorder.examples import orientations
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.scoring import (
    FEATURE_NAMES,
    Occurrences,
    count_rules,
    reordering_features,
    translation_features,
)
from motet_models.rules.tokens import Side, Tokens, describe_tokens
from motet_shared.nbest import UNLINKED

MAX_PHRASE_WORDS = 7


def extract_phrases(
    corpus: AlignedCorpus,
    source_words: Vocabulary,
    target_words: Vocabulary,
    max_words: int = MAX_PHRASE_WORDS,
) -> RuleSet:
    tokens = describe_tokens(corpus, source_words, target_words)
    blocks = consistent_blocks(corpus, max_words, max_words)
    observed = orientations(corpus.source.lengths, corpus.target.lengths, blocks)
    usable, occurrences = _occurrences(corpus, tokens, blocks)
    tally = count_rules(occurrences)
    features = translation_features(occurrences, tally)
    del occurrences  # the largest arrays, which a big corpus needs the room of
    reordering = reordering_features(observed[usable], tally)
    examples = blocks[usable][tally.examples]
    del blocks, tally

    sources = _empty_rows(examples["end"] - examples["start"])
    targets = _empty_rows(examples["target_end"] - examples["target_start"])
    links = np.empty_like(targets.values)
    _spell(corpus, tokens.partners, examples, sources, targets, links)
    return frozen(RuleSet(sources, targets, links, FEATURE_NAMES, features, reordering))


@kernel
def _occurrences(
    corpus: AlignedCorpus, tokens: Tokens, blocks: Records
) -> tuple[Flags, Occurrences]:
    """Which blocks can be rules, and the occurrence that each of those is."""
    usable = np.empty(len(blocks), np.bool_)
    sources, targets = np.empty(len(blocks), np.int64), np.empty(len(blocks), np.int64)
    lexical = np.empty((len(blocks), 2), np.float32)
    count = 0
    for index in range(len(blocks)):
        block = blocks[index]
        sources[count], lexical[count, 0], source_is_sound = _summarise(
            corpus.source, tokens.source, block.sentence, block.start, block.end
        )
        targets[count], lexical[count, 1], target_is_sound = _summarise(
            corpus.target, tokens.target, block.sentence, block.target_start, block.target_end
        )
        usable[index] = source_is_sound and target_is_sound
        count += usable[index]
    return usable, Occurrences(sources[:count], targets[:count], lexical[:count])


@inline
def _summarise(
    text: Ragged, side: Side, sentence: int, start: int, end: int
) -> tuple[int, float, bool]:
    """A span's hash, its log lexical weight, and whether it is free of stray placeholders."""
    key, logprob, is_sound = 0, 0.0, True
    for token in range(text.offsets[sentence] + start, text.offsets[sentence] + end):
        key = extend_hash(key, text.values[token])
        logprob += side.lexical_logprobs[token]
        is_sound &= not side.strays[token]
    return key, logprob, is_sound


def _empty_rows(lengths: Ints) -> Ragged:
    offsets = offsets_of(lengths)
    return Ragged(np.empty(offsets[-1], np.int32), offsets)


@kernel
def _spell(
    corpus: AlignedCorpus,
    partners: Ints,
    blocks: Records,
    sources: Ragged,
    targets: Ragged,
    links: Ints,
) -> None:
    """Fills in the words and links of each block's rule."""
    for rule in range(len(blocks)):
        block = blocks[rule]
        shift = corpus.source.offsets[block.sentence] + block.start - sources.offsets[rule]
        for cell in range(sources.offsets[rule], sources.offsets[rule + 1]):
            sources.values[cell] = corpus.source.values[cell + shift]
        shift = corpus.target.offsets[block.sentence] + block.target_start - targets.offsets[rule]
        for cell in range(targets.offsets[rule], targets.offsets[rule + 1]):
            targets.values[cell] = corpus.target.values[cell + shift]
            partner = partners[cell + shift]
            links[cell] = UNLINKED if partner == UNLINKED else partner - block.start
