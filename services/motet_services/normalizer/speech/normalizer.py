"""The `normalize` stage: chooses among a recogniser's hypotheses, and cleans what it chose."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from motet_models.bundle import Bundle
from motet_models.speech.line import MARKS
from motet_models.speech.rerank import END_TO_END, EndToEndWeights, hypothesis_features
from motet_services.normalizer.speech import parts
from motet_services.normalizer.speech.cleaner import TranscriptCleaner
from motet_services.normalizer.speech.parts import SpeechSettings
from motet_shared.errors import InputError
from motet_shared.nbest import NBest, weight_vector
from motet_shared.speech import (
    MAX_HYPOTHESES,
    TRANSLATION_PER_WORD,
    Change,
    CleanedText,
    Shortlist,
    SpeechOptions,
    Utterance,
)

SHORTLIST_SIZE = 8
"""How many hypotheses end-to-end reranking translates."""


class SpeechNormalizer:
    def __init__(self, bundle: Bundle, settings: SpeechSettings | None = None) -> None:
        self._bundle = bundle
        settings = settings or parts.load_optional(bundle, parts.SETTINGS, SpeechSettings)
        self.settings = settings or SpeechSettings()

    @cached_property
    def cleaner(self) -> TranscriptCleaner:
        return TranscriptCleaner(self._bundle, self.settings)

    @property
    def end_to_end_weights(self) -> dict[str, float]:
        if tuned := parts.load_optional(self._bundle, END_TO_END, EndToEndWeights):
            return tuned.weights
        own = {TRANSLATION_PER_WORD: self.settings.translation_weight}
        return self.settings.rerank_weights | own

    def normalize(self, options: SpeechOptions, utterances: Sequence[Utterance]) -> list[Shortlist]:
        return [self._shortlist(options, utterance) for utterance in utterances]

    def features(self, utterance: Utterance) -> NBest:
        lines = [self.cleaner.line(each.text) for each in utterance.hypotheses]
        return hypothesis_features(
            [[word for word in line.words if word not in MARKS] for line in lines],
            [each.scores for each in utterance.hypotheses],
            self.settings.score_names,
            self.cleaner.search,
        )

    def _shortlist(self, options: SpeechOptions, utterance: Utterance) -> Shortlist:
        if not 0 < len(utterance.hypotheses) <= MAX_HYPOTHESES:
            raise InputError(f"give from 1 to {MAX_HYPOTHESES:,} recognised hypotheses")
        if len(utterance.hypotheses) == 1 or options.rerank == "none":
            return Shortlist((self._clean(options, utterance, 0),))
        nbest = self.features(utterance)
        weights = weight_vector(self.settings.rerank_weights, nbest.names)
        scores = np.einsum("hf,f->h", nbest.features, weights)
        best = (-scores).argsort(kind="stable")[:SHORTLIST_SIZE]
        if options.rerank != "end-to-end":
            return Shortlist((self._clean(options, utterance, int(best[0])),))
        return Shortlist(
            tuple(self._clean(options, utterance, rank) for rank in best.tolist()),
            dict(zip(nbest.names, map(tuple, nbest.features[best].T.tolist()), strict=True)),
            self.end_to_end_weights,
        )

    def _clean(self, options: SpeechOptions, utterance: Utterance, rank: int) -> CleanedText:
        first, text = utterance.hypotheses[0].text, utterance.hypotheses[rank].text
        skip = self.settings.skip if options.skip is None else options.skip
        cleaned = self.cleaner.clean(text, options.punctuation or self.settings.punctuation, skip)
        if text == first:
            return cleaned
        return CleanedText(cleaned.text, (Change("rerank", first, text), *cleaned.changes))
