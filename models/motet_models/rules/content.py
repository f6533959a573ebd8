"""Counts the content words that a rule drops or invents: those with no counterpart in it."""

from typing import NamedTuple

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.bits import pack
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, span_of
from motet_models.arrays.table import MISSING, Table, lookup, table_of
from motet_models.arrays.types import Flags, Floats, Ints, Longs, frozen
from motet_models.arrays.vocabulary import RESERVED, Vocabulary
from motet_shared.symbols import is_placeholder

CONTENT_WORDS = "source-content-words"  # for each source word, whether it is one

_FUNCTION_WORDS = ((1 / 300, 0.15), (1 / 2000, 0.25))
"""A function word makes up one of these shares of the text, and is unlinked at least this often."""
_SUPPORT = 0.05
"""Two words are counterparts if they are linked in this share of either one's uses."""


class ContentLexicon(NamedTuple):
    source: Flags
    """For each word, whether it is a content word."""
    target: Flags
    counterparts: Table
    """Its keys are (source word, target word)."""


def learn_content(
    corpus: AlignedCorpus, source: Vocabulary, target: Vocabulary, negators: frozenset[str]
) -> ContentLexicon:
    """The `negators` of both languages are content words, however often they lack a link."""
    source_ends, target_ends = corpus.link_ends()
    sources, targets = corpus.source.values, corpus.target.values
    linked = sources[source_ends].astype(np.int64) << 32 | targets[target_ends]
    pairs, counts = np.unique(linked, return_counts=True)
    uses = np.minimum(np.bincount(sources)[pairs >> 32], np.bincount(targets)[pairs & 0xFFFF_FFFF])
    supported = pairs[counts >= _SUPPORT * uses]
    counterparts = table_of(frozen(supported), frozen(np.zeros(len(supported), np.int32)))
    flags = (
        _content_words(sources, source_ends, source, negators),
        _content_words(targets, target_ends, target, negators),
    )
    return frozen(ContentLexicon(*flags, counterparts))


def _content_words(
    text: Ints, link_ends: Longs, vocabulary: Vocabulary, negators: frozenset[str]
) -> Flags:
    uses = np.bincount(text, minlength=len(vocabulary))
    unlinked = np.bincount(np.delete(text, link_ends), minlength=len(vocabulary))
    is_function = np.any(
        [
            (uses >= share * len(text)) & (unlinked >= rate * uses)
            for share, rate in _FUNCTION_WORDS
        ],
        axis=0,
    )
    is_word = [
        any(map(str.isalnum, word)) and not is_placeholder(word) for word in vocabulary.words
    ]
    is_content: Flags = np.array(is_word) & ~is_function
    is_content[vocabulary.ids(negators)] = True
    is_content[: len(RESERVED)] = False
    return is_content


@kernel
def unmatched_content(
    lexicon: ContentLexicon, sources: Ragged, targets: Ragged, links: Ints
) -> Floats:
    """For each rule, how many content words it drops, and how many it invents."""
    counts = np.zeros((len(sources.offsets) - 1, 2), np.float32)
    for rule in range(len(counts)):
        (first, last), (start, end) = span_of(sources, rule), span_of(targets, rule)
        is_kept = np.zeros(last - first, np.bool_)
        for place in range(start, end):
            word, is_translation = targets.values[place], False
            for position in range(last - first):
                given = sources.values[first + position]
                if links[place] == position or (
                    min(given, word) >= 0
                    and lookup(lexicon.counterparts, pack(given, word)) != MISSING
                ):
                    is_kept[position] = is_translation = True
            counts[rule, 1] += word >= 0 and lexicon.target[word] and not is_translation
        for position in range(last - first):
            given = sources.values[first + position]
            counts[rule, 0] += given >= 0 and lexicon.source[given] and not is_kept[position]
    return counts
