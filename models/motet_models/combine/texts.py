"""Combines finished translations from any source, by word form alone."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle
from motet_models.combine.aligners.registry import WordMatcher
from motet_models.combine.network.arcs import LM, feature_names
from motet_models.combine.network.decoder import Networks, decode_networks
from motet_models.combine.network.entries import gather_entries
from motet_models.lm.model import NgramModel
from motet_models.parts import LANGUAGE_MODEL, TARGET_WORDS
from motet_shared.combining import Outputs, TextOptions
from motet_shared.languages import language
from motet_shared.nbest import NBest, Weights
from motet_shared.text.surface import join_surface_tokens, normalized_form, split_surface_tokens

BACKBONES = 4
UNTUNED = {
    "words": -3.6,
    "word-votes": 5.2,
    "2-gram-votes": 1.5,
    "3-gram-votes": 1.1,
    "4-gram-votes": 0.5,
}
_UNTUNED_WITH_LM = UNTUNED | {"words": UNTUNED["words"] + 0.5, LM: 0.1}


class TargetLanguageModel(NamedTuple):
    words: Vocabulary
    ngrams: NgramModel

    @staticmethod
    def of(bundle: Bundle) -> "TargetLanguageModel":
        words = bundle.load(TARGET_WORDS, Vocabulary)
        return TargetLanguageModel(words, bundle.load(LANGUAGE_MODEL, NgramModel))


def combine_texts(
    options: TextOptions, lm: TargetLanguageModel | None, items: Sequence[Outputs]
) -> list[str]:
    """One translation for each item. The caller checks the size limits."""
    disputed = [outputs for outputs in items if len(set(outputs)) > 1]
    equal_shares = [1.0] * max(map(len, items), default=0)
    combiner = TextCombiner(options, options.tuned.shares if options.tuned else equal_shares, lm)
    networks = combiner.networks(disputed)
    weights = options.tuned.weights if options.tuned else combiner.untuned
    paths = combiner.decode(networks, weights, 1)
    combined = map(combiner.write, networks, paths)
    return [next(combined) if len(set(outputs)) > 1 else outputs[0] for outputs in items]


class TextCombiner:
    """Builds and decodes networks of texts. Features name the systems by position, from 1."""

    def __init__(
        self, options: TextOptions, shares: Sequence[float], lm: TargetLanguageModel | None
    ) -> None:
        self._target = language(options.target)
        self._aligner = options.aligner
        self._lm = lm
        self._shares = {str(place): share for place, share in enumerate(shares, 1)}
        self.names = feature_names(list(self._shares))
        self.untuned = _UNTUNED_WITH_LM if lm else UNTUNED

    def networks(self, items: Sequence[Outputs]) -> list[Networks]:
        return [
            Networks(
                entries,
                WordMatcher(entries).arcs(self._aligner, BACKBONES),
                self._lm_words(entries.nbest.words),
            )
            for entries in gather_entries([*map(self._lists, items)], self._shares, normalized_form)
        ]

    def decode(self, networks: Sequence[Networks], weights: Weights, nbest: int) -> list[NBest]:
        lm = self._lm.ngrams if self._lm else None
        return decode_networks(networks, self.names, weights, lm, nbest)

    def _lists(self, outputs: Outputs) -> Mapping[str, NBest]:
        """A list of one hypothesis for each system. Empty outputs are left out, unless all are."""
        split = [*map(split_surface_tokens, outputs)]
        named = zip(self._shares, split, strict=False)
        return {name: NBest.of([pieces]) for name, pieces in named if pieces or not any(split)}

    def _lm_words(self, pieces: Sequence[str]) -> Ragged:
        """The language model's ids: of the cased word if it is known, or else of its lower case."""
        if not self._lm:
            return Ragged.of([])
        known = self._lm.words
        return known.encode(
            [word if word in known else word.lower() for _, word in self._target.target_tokens(one)]
            for one in pieces
        )

    def write(self, networks: Networks, paths: NBest) -> str:
        entered = networks.entries.nbest
        inputs = [*map(entered.hypothesis, range(len(entered)))]
        return join_surface_tokens(self._target, paths.hypothesis(0), inputs)
