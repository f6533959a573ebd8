"""Runs a system on a batch of sentences, in one call to compiled code."""

import math
import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import span_of
from motet_models.arrays.table import new_table
from motet_models.arrays.types import Floats, frozen
from motet_models.bundle import Bundle
from motet_models.parts import vocabularies
from motet_models.rules.ranking import Ranking
from motet_models.rules.table import RuleTable
from motet_models.search.batch import SourceBatch, encode_batch
from motet_models.search.cubes import Beam
from motet_models.search.forest import START, Forest
from motet_models.search.kbest import Derivations, find_derivations
from motet_models.search.replay import NBestColumns, new_columns, number_words, replay
from motet_models.search.scorers.language import LM_FEATURE
from motet_models.search.scoring import Scorers, Search
from motet_models.search.spec import DecoderInput, Driver
from motet_models.search.storage import load_system, scope_of
from motet_shared.errors import InputError
from motet_shared.nbest import NBest, weight_vector
from motet_shared.sentence import MAX_SENTENCE_TOKENS, Sentence

MAX_NBEST = 2000
MAX_POP_LIMIT = 100_000
_MAX_ITEMS = 100_000_000
_THRESHOLD_GROWTH = 2.2
_KEPT_WORKSPACES = 8
_LEAST_LM_WEIGHT = 0.01


class Workspace(NamedTuple):
    """The arrays that search writes to. Pages that it never touches cost no memory."""

    forest: Forest
    beam: Beam
    derivations: Derivations


_Workspaces = dict[tuple[int, int], tuple[int, Workspace]]
"""By (n-best size, pop limit): the longest sentence that fits, and the workspace."""


class Searcher:
    """Decodes with one system of a model. Threads may share it."""

    def __init__(self, bundle: Bundle, system: str) -> None:
        self._spec, self._ranking = load_system(bundle, system)
        self._source_words, self._target_words = vocabularies(scope_of(bundle, system))
        self.settings = self._spec.settings
        self.names = tuple(self._spec.layout.names)
        self._weights = frozen(weight_vector(self.settings.weights, self.names))
        self._lm_weight = max(self.settings.weights.get(LM_FEATURE, 0.0), _LEAST_LM_WEIGHT)
        self._thread = threading.local()

    def search(
        self,
        sentences: Sequence[Sentence],
        nbest: int = 1,
        pop_limit: int | None = None,
        beam_threshold: float | None = None,
    ) -> list[NBest]:
        pop_limit = self.settings.pop_limit if pop_limit is None else pop_limit
        longest = max((len(sentence.tokens) for sentence in sentences), default=0)
        _check_limits(longest, nbest, pop_limit, beam_threshold)
        # A fixed threshold would cap the score at any pop limit.
        threshold = beam_threshold or 2 + _THRESHOLD_GROWTH * math.log(pop_limit)
        batch, added_words = encode_batch(sentences, self._source_words, self._target_words)
        driver, scorers = self._spec.plan(DecoderInput(sentences, batch.sentences, longest))
        forest, beam, derivations = self._workspace(driver, longest, nbest, pop_limit)
        beam = beam._replace(threshold=threshold * self._lm_weight)
        workspace = Workspace(forest, beam, derivations)
        model = (self._spec.table, self._ranking, self._weights)
        found = _search_batch(driver, scorers, *model, batch, workspace, nbest)
        return [self._nbest(columns, added_words) for columns in found]

    def _nbest(self, columns: NBestColumns, added_words: list[str]) -> NBest:
        ids, tokens, links, offsets, features, scores = columns
        known, count = self._target_words.words, len(self._target_words)
        words = [known[at] if at < count else added_words[at - count] for at in ids.tolist()]
        return NBest(words, tokens, links, offsets, self.names, features, scores)

    def _workspace(self, driver: Driver, longest: int, nbest: int, pop_limit: int) -> Workspace:
        """This thread's workspace for these limits, grown if the sentences need it."""
        kept: _Workspaces = vars(self._thread).setdefault("kept", {})
        capacity, workspace = kept.get((nbest, pop_limit), (-1, None))
        if workspace is None or capacity < longest:
            capacity = min(2 * longest, MAX_SENTENCE_TOKENS)
            start_state = self._spec.layout.start_state
            item_count = driver.bin_count(capacity) * pop_limit + 1
            if item_count > _MAX_ITEMS:
                raise InputError(f"a pop limit of {pop_limit} is too high for {longest} tokens")
            workspace = Workspace(
                Forest.sized(item_count, len(start_state)),
                Beam.sized(pop_limit, driver.cube_count(pop_limit), len(start_state)),
                Derivations.sized(item_count, capacity, nbest),
            )
            workspace.forest.states[START] = start_state
            if len(kept) >= _KEPT_WORKSPACES:
                kept.clear()
            kept[nbest, pop_limit] = capacity, workspace
        return workspace


def _check_limits(longest: int, nbest: int, pop_limit: int, threshold: float | None) -> None:
    if longest > MAX_SENTENCE_TOKENS:
        raise InputError(
            f"a sentence has {longest} tokens, and a decoder takes {MAX_SENTENCE_TOKENS}: split it"
        )
    if not 1 <= nbest <= MAX_NBEST:
        raise InputError(f"the n-best size must be from 1 to {MAX_NBEST}, not {nbest}")
    if not 1 <= pop_limit <= MAX_POP_LIMIT:
        raise InputError(f"the pop limit must be from 1 to {MAX_POP_LIMIT}, not {pop_limit}")
    if threshold is not None and not threshold > 0:
        raise InputError(f"the beam threshold must be above 0, not {threshold}")


@kernel
def _search_batch(
    driver: Driver,
    scorers: Scorers,
    table: RuleTable,
    ranking: Ranking,
    weights: Floats,
    batch: SourceBatch,
    workspace: Workspace,
    nbest: int,
) -> list[NBestColumns]:
    forest, beam, found = workspace
    best, unrecorded = np.empty(nbest, np.int64), np.empty(0, np.float32)
    lists = []
    for sentence in range(len(batch.sentences.offsets) - 1):
        start, end = span_of(batch.sentences, sentence)
        search = Search(table, ranking, weights, batch, start, end, forest, unrecorded)
        driver.drive(search, scorers, beam)
        count = find_derivations(search, found, best)

        out = new_columns(found.records, best[:count], len(weights))
        replay(search, scorers, found, best[:count], beam.states[0], out)
        word_count = number_words(out, new_table(len(out.tokens)))
        lists.append(NBestColumns(out.words[:word_count], *out[1:]))
    return lists
