"""Tuples (Mariño et al. 2006): each sentence pair cut, in one way, into its smallest blocks."""

from typing import NamedTuple

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.align.spans import BLOCK, consistent_blocks
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import Ragged, offsets_of, span_of
from motet_models.arrays.types import Flags, Ints, Longs, Record, Records, frozen
from motet_models.arrays.vocabulary import UNKNOWN, Vocabulary
from motet_models.rules.extraction import Extraction, whole_blocks
from motet_models.rules.gapped import linked_tokens
from motet_models.rules.orientations import orientations
from motet_models.rules.phrases import MAX_PHRASE_WORDS
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.scoring import RuleCounts, reordering_features
from motet_models.rules.table import FIRST_EXTRACTED_RULE
from motet_models.rules.tokens import describe_tokens

_MOST_JOINED = MAX_PHRASE_WORDS
_UNCUT = -1
"""Stands for words that no short block covers."""


class TupleRules(NamedTuple):
    rules: RuleSet
    sequences: Ragged
    """Each sentence pair as its tuples, by their numbers in a rule table."""
    parts: Ragged
    """The tuples that each rule is made of."""


def extract_tuples(
    corpus: AlignedCorpus, words: tuple[Vocabulary, Vocabulary], unfold: bool
) -> TupleRules:
    """Tuples follow the target's order. Without `unfold`, each has the same place on both sides.

    An unlinked target word joins the next tuple. An unlinked source word is a tuple of its own.
    """
    linked_source, linked_target = frozen(linked_tokens(corpus))
    consistent = consistent_blocks(corpus, MAX_PHRASE_WORDS, MAX_PHRASE_WORDS)
    cut, offsets = _cut_into_tuples(corpus, consistent, linked_source, linked_target, unfold)
    # Search errs far less if it can take several tuples in one step (Durrani et al. 2013).
    runs, firsts, counts = _runs_of_tuples(cut, offsets, _MOST_JOINED if unfold else 1)
    # Words that occur only inside larger tuples need rules of their own.
    words_alone = np.flatnonzero(consistent["end"] - consistent["start"] == 1)
    blocks = np.concatenate([runs, consistent], dtype=BLOCK)
    sites = whole_blocks(np.append(np.arange(len(runs)), len(runs) + words_alone))
    extraction = Extraction(corpus, describe_tokens(corpus, *words), blocks, sites)
    used, stats = extraction.sites["block"], extraction.stats

    counts = np.pad(counts, (0, len(consistent)))[used]
    firsts = np.pad(firsts, (0, len(consistent)))[used]
    sequence = np.full(len(cut), UNKNOWN, np.int32)
    sequence[firsts[counts == 1]] = FIRST_EXTRACTED_RULE + stats.rule_of[counts == 1]
    parts = _parts(sequence, stats, firsts, counts)

    by_sentence = np.argsort(blocks["sentence"], kind="stable")
    observed = np.empty((len(blocks), 2), np.int8)
    lengths = corpus.source.lengths, corpus.target.lengths
    observed[by_sentence] = orientations(*lengths, frozen(blocks[by_sentence]))
    columns = {"deletions": extraction.lengths[stats.examples, 1] == 0, "tuples": parts.lengths}
    reordering = reordering_features(observed[used], stats)
    rules = extraction.ruleset(reordering=reordering, columns=columns)
    return frozen(TupleRules(rules, Ragged(sequence, offsets), parts))


def _parts(sequence: Ints, stats: RuleCounts, firsts: Longs, counts: Longs) -> Ragged:
    """A rule is the run of tuples at its example, or else a tuple itself."""
    is_run = counts[stats.examples] > 1
    lengths = np.where(is_run, counts[stats.examples], 1)
    offsets, rules = offsets_of(lengths), np.arange(len(lengths)).repeat(lengths)
    places = (firsts[stats.examples] - offsets[:-1])[rules] + np.arange(len(rules))
    symbols = np.where(is_run[rules], sequence[places], FIRST_EXTRACTED_RULE + rules)
    return Ragged(symbols.astype(np.int32), offsets)


@kernel
def _runs_of_tuples(tuples: Records, offsets: Longs, most: int) -> tuple[Records, Longs, Longs]:
    """The runs whose source words lie side by side: each one's block, first tuple and length."""
    runs, count = np.empty(most * len(tuples), BLOCK), 0
    firsts, lengths = np.empty(len(runs), np.int64), np.empty(len(runs), np.int64)
    for first, opening in enumerate(tuples):
        start, end, width = opening.start, opening.end, 0
        for last in range(first, min(first + most, offsets[opening.sentence + 1])):
            closing = tuples[last]
            start, end = min(start, closing.start), max(end, closing.end)
            width += closing.end - closing.start
            low, high = opening.target_start, closing.target_end
            if start == _UNCUT or max(width, high - low) > MAX_PHRASE_WORDS:
                break
            if width == end - start and (last == first or high > low):
                _describe(runs[count], opening.sentence, start, end, low, high)
                firsts[count], lengths[count], count = first, last + 1 - first, count + 1
    return runs[:count], firsts[:count], lengths[:count]


@kernel
def _cut_into_tuples(
    corpus: AlignedCorpus, blocks: Records, linked_source: Flags, linked_target: Flags, unfold: bool
) -> tuple[Records, Longs]:
    source, target = corpus.source.offsets, corpus.target.offsets
    smallest = _smallest_blocks(corpus, blocks, linked_source, linked_target, unfold)
    tuples, offsets = np.empty(source[-1] + target[-1], BLOCK), np.zeros(len(source), np.int64)
    count = 0
    for sentence in range(len(source) - 1):
        linked = linked_source[source[sentence] : source[sentence + 1]]
        position, end = 0, 0
        while True:
            while 0 <= end < len(linked) and not linked[end]:
                _describe(tuples[count], sentence, end, end + 1, position, position)
                count, end = count + 1, end + 1
            if target[sentence] + position == target[sentence + 1]:
                break
            index = smallest[target[sentence] + position]
            if index == _UNCUT:
                _describe(tuples[count], sentence, _UNCUT, _UNCUT, position, position + 1)
            else:
                tuples[count] = blocks[index]
            count, position, end = count + 1, tuples[count].target_end + 0, tuples[count].end + 0
        offsets[sentence + 1] = count
    return tuples[:count], offsets


@kernel
def _smallest_blocks(
    corpus: AlignedCorpus, blocks: Records, linked_source: Flags, linked_target: Flags, unfold: bool
) -> Ints:
    """For each target token, the smallest tight block that starts with it, or _UNCUT."""
    smallest = np.full(len(linked_target), _UNCUT, np.int32)
    for index, block in enumerate(blocks):
        source = corpus.source.offsets[block.sentence]
        target, target_end = span_of(corpus.target, block.sentence)
        if not (linked_source[source + block.start] and linked_source[source + block.end - 1]):
            continue
        following = linked_target[target + block.target_end : target_end]
        # The last tuple also takes the unlinked words after it.
        is_closed = linked_target[target + block.target_end - 1] and _any(following)
        if not (is_closed or len(following) == 0):
            continue
        if not unfold and (block.start, block.end) != (block.target_start, block.target_end):
            continue
        known = smallest[target + block.target_start]
        if known == _UNCUT or block.target_end < blocks[known].target_end:
            smallest[target + block.target_start] = index
    return smallest


@inline
def _any(flags: Flags) -> bool:
    position = 0
    while position < len(flags) and not flags[position]:
        position += 1
    return position < len(flags)


@inline
def _describe(
    block: Record, sentence: int, start: int, end: int, target_start: int, target_end: int
) -> None:
    block.sentence, block.start, block.end = sentence, start, end
    block.target_start, block.target_end = target_start, target_end
