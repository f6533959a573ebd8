"""N-gram expansion: new hypotheses chained from the n-grams of the input lists."""

from collections.abc import Mapping

import numpy as np

from motet_models.arrays.bits import extend_hash, pack
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.heap import entry_index, entry_score, heap_entry, pop, push
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.table import new_table, set_default
from motet_models.arrays.types import Doubles, Flags, Floats, Ints, Longs, Records, record_type
from motet_models.combine.markers import shared_markers
from motet_models.combine.pool import pool
from motet_models.rescore.batch import NBestBatch
from motet_shared.nbest import NBest

EXPANSION = "expansion"
_NONE = -1

_NGRAM = record_type(
    token=np.int32,  # where its last word first occurs, or _NONE for the end of the sentence
    onward=np.int32,  # the context after it
    sibling=np.int32,  # another n-gram with the same context
    logprob=np.float64,
)
_PATH = record_type(parent=np.int32, token=np.int32, context=np.int32, markers=np.int32)


def expand(lists: Mapping[str, NBest], order: int, count: int) -> NBest:
    """The pool of the lists and of one more system, which lists the `count` likeliest chains."""
    pooled = pool(lists)
    hypotheses = NBestBatch([pooled]).hypotheses
    ngrams, firsts = _collect(hypotheses, np.exp(pooled.scores, dtype=np.float64), order)
    words, lengths = hypotheses.values, hypotheses.lengths
    tokens, offsets, scores = _chain(ngrams, firsts, words, shared_markers(pooled), lengths, count)
    if not len(scores):  # the beam found no complete chain, so the inputs are used
        tokens = np.arange(len(pooled.tokens), dtype=np.int32)
        offsets, scores = pooled.offsets, pooled.scores
    columns = pooled.tokens[tokens], pooled.links[tokens], offsets
    chains = NBest(pooled.words, *columns, (), np.empty((len(scores), 0), np.float32), scores)
    return pool({**lists, EXPANSION: chains})


@kernel
def _collect(hypotheses: Ragged, posteriors: Doubles, order: int) -> tuple[Records, Ints]:
    """The n-grams with their relative frequencies, and the first of each context. 0 starts."""
    words, offsets = hypotheses
    most = len(words) + len(posteriors)
    contexts, context_count, numbers, count = new_table(most), 0, new_table(most), 0
    ngrams, firsts = np.empty(most, _NGRAM), np.full(most, _NONE, np.int32)
    masses, totals = np.zeros(most), np.zeros(most)
    for row in range(len(posteriors)):
        start, end, previous = offsets[row], offsets[row + 1], _NONE
        for token in range(start, end + 1):
            digest = 0
            for before in range(max(token - order + 1, start), token):
                digest = extend_hash(digest, words[before])
            context = set_default(contexts, digest, context_count)
            context_count += context == context_count
            if previous != _NONE:
                ngrams[previous].onward = context
            word = words[token] if token < end else -1
            previous = set_default(numbers, pack(context, word), count)
            if previous == count:
                ngrams[count].token = token if token < end else _NONE
                ngrams[count].sibling, firsts[context] = firsts[context], count
                count += 1
            masses[previous] += posteriors[row]
            totals[context] += posteriors[row]
    for context in range(context_count):
        ngram = firsts[context]
        while ngram != _NONE:
            ngrams[ngram].logprob = np.log(masses[ngram] / totals[context])
            ngram = ngrams[ngram].sibling
    return ngrams[:count], firsts


@kernel
def _chain(
    ngrams: Records, firsts: Ints, words: Ints, is_marker: Flags, lengths: Longs, beam: int
) -> tuple[Ints, Ints, Floats]:
    """A beam search for chains within the range of `lengths` that hold each marker once."""
    shortest, longest, markers = lengths.min(), lengths.max(), is_marker.sum()
    paths, scores = np.empty(beam * longest + 1, _PATH), np.zeros(beam * longest + 1)
    paths[0].parent, paths[0].context, paths[0].markers = _NONE, 0, 0
    finished, finished_count = np.empty(len(paths), np.int64), 0
    extensions = np.empty((beam * len(ngrams), 2), np.int32)
    heap = np.empty(len(extensions), np.int64)
    first, last = 0, 1
    for length in range(longest + 1):
        size = 0
        for path in range(first, last):
            ngram = firsts[paths[path].context]
            while ngram != _NONE:
                token, score = ngrams[ngram].token, scores[path] + ngrams[ngram].logprob
                if token == _NONE:
                    if length >= shortest and paths[path].markers == markers:
                        push(finished, finished_count, heap_entry(score, path))
                        finished_count += 1
                elif not (is_marker[words[token]] and _holds(paths, path, words, words[token])):
                    extensions[size, 0], extensions[size, 1] = path, ngram
                    push(heap, size, heap_entry(score, size))
                    size += 1
                ngram = ngrams[ngram].sibling
        first = last
        for taken in range(min(size, beam) if length < longest else 0):
            entry = pop(heap, size - taken)
            extension = extensions[entry_index(entry)]
            parent, chosen = extension[0], ngrams[extension[1]]
            paths[last].parent, paths[last].token = parent, chosen.token
            paths[last].context, scores[last] = chosen.onward, entry_score(entry)
            paths[last].markers = paths[parent].markers + is_marker[words[chosen.token]]
            last += 1
    return _read_paths(paths, finished[:finished_count], min(beam, finished_count), longest)


@kernel
def _read_paths(paths: Records, heap: Longs, count: int, longest: int) -> tuple[Ints, Ints, Floats]:
    tokens, offsets = np.empty(count * longest, np.int32), np.zeros(count + 1, np.int32)
    scores, backwards = np.empty(count, np.float32), np.empty(longest, np.int32)
    for rank in range(count):
        entry, length = pop(heap, len(heap) - rank), 0
        path, scores[rank] = entry_index(entry), entry_score(entry)
        while paths[path].parent != _NONE:
            backwards[length], path = paths[path].token, paths[path].parent
            length += 1
        offsets[rank + 1] = offsets[rank] + length
        for step in range(length):
            tokens[offsets[rank + 1] - 1 - step] = backwards[step]
    return tokens[: offsets[count]], offsets, scores


@inline
def _holds(paths: Records, path: int, words: Ints, word: int) -> bool:
    while paths[path].parent != _NONE:
        if words[paths[path].token] == word:
            return True
        path = paths[path].parent
    return False
