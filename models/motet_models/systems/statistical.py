"""The statistical decoders as systems. `phrase@pinyin` is `phrase` on a view of the source."""

from collections.abc import Mapping, Sequence
from itertools import count

from motet_models.bundle import Bundle, Draft
from motet_models.search import storage
from motet_models.search.particles import ParticleSearcher
from motet_models.search.spec import DecoderTrainingData
from motet_models.systems.protocol import System
from motet_models.views import view_class
from motet_models.views.view import restored_nbest, viewed_sentence
from motet_shared.cards import SystemCard
from motet_shared.nbest import NBest, Weights
from motet_shared.sentence import MAX_SENTENCE_TOKENS, Sentence
from motet_shared.strategy import Decoding
from motet_shared.syntax import SOURCE_TREE_DECODERS


class StatisticalSystem(System):
    def __init__(self, bundle: Bundle, name: str) -> None:
        view = storage.view_of(name)
        self._view = view_class(view)(storage.scope_of(bundle, name)) if view else None
        self._searcher = ParticleSearcher(bundle, name)

    def decode(self, decoding: Decoding, sentences: Sequence[Sentence]) -> list[NBest]:
        limits = decoding.nbest, decoding.pop_limit, decoding.beam_threshold
        if self._view is None:
            return self._searcher.search(sentences, *limits)
        rewritten = [
            # A view that splits words could outgrow the decoder, which can still take the original.
            viewed if len(viewed) <= MAX_SENTENCE_TOKENS else [*zip(sentence.tokens, count())]
            for sentence, viewed in zip(
                sentences, self._view.rewrite([each.tokens for each in sentences]), strict=True
            )
        ]
        sentences = [*map(viewed_sentence, sentences, rewritten)]
        return [
            *map(restored_nbest, self._searcher.search(sentences, *limits), sentences, rewritten)
        ]

    @classmethod
    def card(cls, name: str) -> SystemCard:
        return SystemCard(needs_tree=name in SOURCE_TREE_DECODERS)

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
