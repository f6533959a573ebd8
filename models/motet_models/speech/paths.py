"""Chooses the path of a recogniser's lattice by translating the whole lattice.

Search weighs each arc's scores beside the decoder's own. The best translation of each path that it
finds is then ranked again, with its agreement with the translations of all of them.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from msgspec import Struct, field

from motet_models.bundle import Bundle
from motet_models.parts import vocabularies
from motet_models.rescore.batch import NBestBatch
from motet_models.rescore.risk import expected_bleu
from motet_models.rules.table import UNKNOWN_WORD_COST
from motet_models.search.searcher import Searcher
from motet_models.speech.arcs import ArcTokenizer, TokenArc
from motet_models.speech.confidence import word_confidences
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.languages import language, parse_pair
from motet_shared.lattice import ArcFeature, Lattice, LatticeSentence
from motet_shared.nbest import NBest, weight_vector
from motet_shared.word_lattice import WordLattice

PATH_WEIGHTS = "speech-paths"
TRANSLATION = "translation"
"""The decoder's own score, in nats of its language model, and without the cost of copies."""
CONSENSUS = "consensus"
"""A translation's expected BLEU against all that were found, of any path."""
RECOGNIZER, SOURCE_WORDS, COPIES = "recognizer", "source-words", "copies"
CONFIDENCE = "confidence"
"""The number of words on a path that the recogniser expects to be right."""
_LIST_SIZE = 100
_POSTERIOR_SCALE = 0.3
_UNTUNED = {RECOGNIZER: 2.0, SOURCE_WORDS: 0.0, COPIES: -6.0, CONFIDENCE: 5.0}


class PathWeights(Struct, frozen=True):
    """How a lattice is read. `motet train --speech-dev` fits them to one recogniser."""

    search: dict[str, float] = field(default_factory=_UNTUNED.copy)
    """In nats of the decoder's language model. `score:NAME` is one of an arc's several scores."""
    choice: dict[str, float] = field(
        default_factory=(_UNTUNED | {TRANSLATION: 1.0, CONSENSUS: 20.0}).copy
    )
    """For the choice among the paths that search found."""


@dataclass(frozen=True)
class TranslatedPaths:
    """Some paths of a lattice, and the best translation of each, with the features of both."""

    words: list[list[str]]
    translations: NBest


class PathChooser:
    def __init__(self, bundle: Bundle, system: str) -> None:
        is_tuned = PATH_WEIGHTS in bundle
        self.weights = bundle.load(PATH_WEIGHTS, PathWeights) if is_tuned else PathWeights()
        self._searcher = Searcher(bundle, system)
        source = language(parse_pair(bundle.card.pair)[0])
        self._tokenizer = ArcTokenizer(source, vocabularies(bundle)[0])
        own = {**self._searcher.settings.weights, "unknown": 0.0}
        self._in_nats = weight_vector(own, self._searcher.names) / max(own.get("lm", 0.0), 0.01)

    def choose(self, lattice: WordLattice) -> list[str]:
        """The recogniser's words along the path that translates best."""
        stop_if_cancelled()
        if len(lattice.words) == max(lattice.ends, default=0):
            return [*lattice.words]
        paths = self.translate(lattice, self.weights.search)
        weights = weight_vector(self.weights.choice, paths.translations.names)
        return paths.words[np.einsum("hf,f->h", paths.translations.features, weights).argmax()]

    def translate(self, lattice: WordLattice, weights: Mapping[str, float]) -> TranslatedPaths:
        arcs = self._tokenizer.arcs(lattice)
        decoded = self._searcher.search_lattice(_sentence(lattice, arcs, weights), _LIST_SIZE)
        nbest = self._with_features(decoded.nbest, weights)
        rows: dict[tuple[str, ...], int] = {}
        for rank, path in enumerate(decoded.paths):
            words = tuple(lattice.words[origin] for arc in path for origin in arcs[arc].origins)
            rows.setdefault(words, rank)
        return TranslatedPaths([*map(list, rows)], nbest.take([*rows.values()]))

    def _with_features(self, nbest: NBest, weights: Mapping[str, float]) -> NBest:
        own = nbest.features[:, : len(self._in_nats)]
        copies = own[:, nbest.names.index("unknown")] / -UNKNOWN_WORD_COST
        columns = np.column_stack((np.einsum("hf,f->h", own, self._in_nats), copies))
        nbest = nbest.with_features((TRANSLATION, COPIES), columns)
        vector = weight_vector({**weights, TRANSLATION: 1.0}, nbest.names)
        scores = _POSTERIOR_SCALE * np.einsum("hf,f->h", nbest.features, vector)
        consensus = expected_bleu(NBestBatch([nbest.with_scores(scores)]))
        return nbest.with_features([CONSENSUS], consensus[:, None])


def _sentence(
    lattice: WordLattice, arcs: list[TokenArc], weights: Mapping[str, float]
) -> LatticeSentence:
    columns = {
        RECOGNIZER: [*map(sum, lattice.scores)],
        SOURCE_WORDS: [1.0] * len(lattice.words),
        CONFIDENCE: word_confidences(lattice).tolist(),
    }
    named = {f"score:{name}": at for at, name in enumerate(lattice.names)}
    for name in sorted(weights.keys() - columns.keys() - {COPIES}):
        columns[name] = [each[named[name]] if name in named else 0.0 for each in lattice.scores]
    features = tuple(
        ArcFeature(
            name,
            tuple(sum(values[origin] for origin in arc.origins) for arc in arcs),
            weights.get(name, 0.0),
        )
        for name, values in columns.items()
    )
    starts, ends = tuple(arc.start for arc in arcs), tuple(arc.end for arc in arcs)
    own = Lattice(starts, ends, features, -weights.get(COPIES, 0.0))
    return LatticeSentence(tuple(arc.token for arc in arcs), lattice=own)
