"""Runs a system on a batch of sentences, in one call to compiled code."""

import math
import threading
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import span_of
from motet_models.arrays.table import new_table
from motet_models.arrays.types import Floats, frozen
from motet_models.bundle import Bundle
from motet_models.parts import vocabularies
from motet_models.rules.ranking import Ranking
from motet_models.rules.table import UNKNOWN_WORD_COST, RuleTable
from motet_models.search.batch import WINDOW, SourceBatch, encode_batch
from motet_models.search.cubes import Beam
from motet_models.search.forest import START, Forest
from motet_models.search.kbest import Derivations, find_derivations
from motet_models.search.lattice import Arcs, lattice_options, translated_paths
from motet_models.search.replay import NBestColumns, new_columns, number_words, replay
from motet_models.search.scorers.language import LM_FEATURE
from motet_models.search.scoring import Scorers, Search
from motet_models.search.spec import DecoderInput, Driver
from motet_models.search.stacks import StackDriver
from motet_models.search.storage import load_system, scope_of
from motet_models.search.treelet.driver import TreeletDriver
from motet_shared.errors import InputError
from motet_shared.lattice import DecodedLattice, Lattice, LatticeSentence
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
        limits = nbest, pop_limit, beam_threshold
        if any(isinstance(each, LatticeSentence) for each in sentences):
            return [
                self.search_lattice(each, *limits).nbest
                if isinstance(each, LatticeSentence)
                else Searcher.search(self, [each], *limits)[0]
                for each in sentences
            ]
        longest = max((len(sentence.tokens) for sentence in sentences), default=0)
        _check_length(longest)
        batch, added_words = encode_batch(sentences, self._source_words, self._target_words)
        planned = DecoderInput(sentences, batch.sentences, longest, self._ranking)
        driver, scorers = self._spec.plan(planned)
        workspace = self._workspace(driver, longest, *limits)
        rules = self._spec.table, self._ranking
        if isinstance(driver, TreeletDriver):
            rules = driver.own_rules
        found = _search_batch(driver, scorers, *rules, self._weights, batch, workspace, nbest)
        return [self._nbest(columns, added_words) for columns in found]

    def search_lattice(
        self,
        sentence: LatticeSentence,
        nbest: int = 1,
        pop_limit: int | None = None,
        beam_threshold: float | None = None,
    ) -> DecodedLattice:
        """The best translations of any of a lattice's paths. Only a stack decoder can read one."""
        lattice = sentence.lattice
        arcs, spec = Arcs(lattice, len(sentence.tokens)), copy(self._spec)
        batch, added_words = encode_batch([sentence], self._source_words, self._target_words)
        planned = DecoderInput([sentence], batch.sentences, arcs.last_node)
        scores = np.einsum("f,fa->a", self._arc_weights(lattice), arcs.values)
        own = lattice_options(
            spec.table, self._ranking, batch, arcs, scores, self._copy_bonus(lattice)
        )
        spec.table = own.table
        driver, scorers = spec.plan(planned)
        if not isinstance(driver, StackDriver):
            raise InputError("this decoder cannot read a lattice: use `phrase`, or give it a path")
        # A short jump can pass any number of nodes.
        widest = driver._replace(distortion_limit=WINDOW)
        workspace = self._workspace(widest, arcs.last_node, nbest, pop_limit, beam_threshold)
        model = (own.table, own.ranking, self._weights)
        [columns] = _search_batch(driver, scorers, *model, own.batch, workspace, nbest)
        found, names = self._nbest(columns, added_words), [each.name for each in lattice.features]
        forest, _, derivations = workspace
        paths = translated_paths(forest, derivations, len(found), own.batch, arcs)
        return DecodedLattice(found.with_features(names, arcs.sums(paths)), paths)

    def _arc_weights(self, lattice: Lattice) -> list[float]:
        tuned = self.settings.weights
        return [tuned.get(each.name, each.weight * self._lm_weight) for each in lattice.features]

    def _copy_bonus(self, lattice: Lattice) -> float:
        """What turns the copy rule's own cost into the lattice's."""
        if lattice.copy_cost is None:
            return 0.0
        own = self.settings.weights.get("unknown", 0.0) * UNKNOWN_WORD_COST
        return own - lattice.copy_cost * self._lm_weight

    def _nbest(self, columns: NBestColumns, added_words: list[str]) -> NBest:
        ids, tokens, links, offsets, features, scores = columns
        known, count = self._target_words.words, len(self._target_words)
        words = [known[at] if at < count else added_words[at - count] for at in ids.tolist()]
        return NBest(words, tokens, links, offsets, self.names, features, scores)

    def _workspace(
        self,
        driver: Driver,
        longest: int,
        nbest: int,
        pop_limit: int | None,
        beam_threshold: float | None,
    ) -> Workspace:
        """This thread's workspace for these limits, grown if the sentences need it."""
        pop_limit = self.settings.pop_limit if pop_limit is None else pop_limit
        _check_limits(nbest, pop_limit, beam_threshold)
        kept: _Workspaces = vars(self._thread).setdefault("kept", {})
        capacity, workspace = kept.get((nbest, pop_limit), (-1, None))
        cube_count = driver.cube_count(pop_limit)
        if workspace is None or capacity < longest or len(workspace.beam.cubes) < cube_count:
            capacity = max(capacity, longest, min(2 * longest, MAX_SENTENCE_TOKENS))
            start_state = self._spec.layout.start_state
            item_count = driver.bin_count(capacity) * pop_limit + 1
            if item_count > _MAX_ITEMS:
                raise InputError(f"a pop limit of {pop_limit} is too high for {longest} tokens")
            workspace = Workspace(
                Forest.sized(item_count, len(start_state)),
                Beam.sized(pop_limit, cube_count, len(start_state)),
                Derivations.sized(item_count, capacity, nbest),
            )
            workspace.forest.states[START] = start_state
            if len(kept) >= _KEPT_WORKSPACES:
                kept.clear()
            kept[nbest, pop_limit] = capacity, workspace
        # A fixed threshold would cap the score at any pop limit.
        threshold = beam_threshold or 2 + _THRESHOLD_GROWTH * math.log(pop_limit)
        forest, beam, derivations = workspace
        return Workspace(forest, beam._replace(threshold=threshold * self._lm_weight), derivations)


def _check_length(longest: int) -> None:
    if longest > MAX_SENTENCE_TOKENS:
        raise InputError(
            f"a sentence has {longest} tokens, and a decoder takes {MAX_SENTENCE_TOKENS}: split it"
        )


def _check_limits(nbest: int, pop_limit: int, threshold: float | None) -> None:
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
