"""The statistical decoders as systems. `phrase@pinyin` is `phrase` on a view of the source."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from motet_models.bundle import Bundle, Draft
from motet_models.search import storage
from motet_models.search.particles import ParticleSearcher
from motet_models.search.spec import DecoderTrainingData
from motet_models.systems.protocol import System
from motet_models.systems.view_reader import ViewReader
from motet_models.views import open_view
from motet_models.views.view import restored_nbest
from motet_shared.cards import SystemCard
from motet_shared.nbest import NBest, Weights
from motet_shared.sentence import Sentence
from motet_shared.strategy import Decoding
from motet_shared.syntax import SOURCE_TREE_DECODERS


class StatisticalSystem(System):
    def __init__(self, bundle: Bundle, name: str) -> None:
        self._searcher = ParticleSearcher(bundle, name)
        self._reader = None
        if storage.rewrites_source(name):
            view = open_view(storage.scope_of(bundle, name), storage.view_of(name))
            self._reader = ViewReader(bundle, view, lru_cache(1 << 12)(self._translates))

    def decode(self, decoding: Decoding, sentences: Sequence[Sentence]) -> list[NBest]:
        limits = decoding.nbest, decoding.pop_limit, decoding.beam_threshold
        if self._reader is None:
            return self._searcher.search(sentences, *limits)
        sentences, rewritten = self._reader.read(sentences)
        return [
            *map(restored_nbest, self._searcher.search(sentences, *limits), sentences, rewritten)
        ]

    def _translates(self, token: str) -> bool:
        [nbest] = self._searcher.search([Sentence((token,))])
        return token not in nbest.hypothesis(0)

    @classmethod
    def card(cls, name: str) -> SystemCard:
        return SystemCard(needs_tree=name.partition("@")[0] in SOURCE_TREE_DECODERS)

    @classmethod
    def train(
        cls, draft: Draft, name: str, data: DecoderTrainingData, limits: Mapping[str, int]
    ) -> None:
        storage.train_system(draft, name, data, limits)

    @classmethod
    def weights(cls, bundle: Bundle, name: str) -> dict[str, float]:
        is_trained = storage.has_system(bundle, name)
        return storage.system_settings(bundle, name).weights if is_trained else {}

    @classmethod
    def set_weights(cls, draft: Draft, name: str, weights: Weights) -> None:
        storage.set_weights(draft, name, weights)
