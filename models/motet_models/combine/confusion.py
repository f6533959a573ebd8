"""Confusion networks as a step of a strategy, with a model's language model and lexicons."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.combine.aligners.registry import WordMatcher
from motet_models.combine.aligners.similarity import PairModel, lexical_similarities
from motet_models.combine.network.arcs import LM, feature_names
from motet_models.combine.network.decoder import Networks, decode_networks
from motet_models.combine.network.display import view_network
from motet_models.combine.network.entries import NetworkEntries, gather_entries
from motet_models.combine.options import count_option
from motet_models.lm.model import NgramModel
from motet_models.parts import LANGUAGE_MODEL, TARGET_WORDS
from motet_models.rescore.bilingual import BilingualBatch
from motet_shared.combining import NETWORK_PREFIX, NetworkView
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.stages import Candidates
from motet_shared.strategy import Step
from motet_shared.symbols import marker

_DEFAULT_PATHS = 40
"""How many paths to keep if the step does not say, as in a round of tuning."""
TRAINED_ALIGNER = "giza"
UNTUNED_NETWORK = {
    "words": -0.5,
    "word-votes": 0.5,
    "log-votes": 0.25,
    "2-gram-votes": 0.6,
    "3-gram-votes": 0.5,
    "4-gram-votes": 0.4,
    LM: 0.1,
}
_PAIRS_PER_LIST = 8


def decode(bundle: Bundle, step: Step, items: Sequence[Candidates]) -> list[NBest]:
    names, lm = feature_names(step.inputs), bundle.load(LANGUAGE_MODEL, NgramModel)
    weights, networks = step.weights or UNTUNED_NETWORK, build(bundle, step, items)
    return decode_networks(networks, names, weights, lm, step.keep or _DEFAULT_PATHS)


def show(bundle: Bundle, step: Step, items: Sequence[Candidates]) -> list[NetworkView]:
    names, lm = feature_names(step.inputs), bundle.load(LANGUAGE_MODEL, NgramModel)
    weights, networks = step.weights or UNTUNED_NETWORK, build(bundle, step, items)
    paths = decode_networks(networks, names, weights, lm, 1, link_to_slots=True)
    return [view_network(one, path, step.inputs) for one, path in zip(networks, paths, strict=True)]


def build(bundle: Bundle, step: Step, items: Sequence[Candidates]) -> list[Networks]:
    aligner, backbones = step.method.removeprefix(NETWORK_PREFIX), count_option(step, "backbones")
    gathered, batch = _gather(bundle, step, items)
    vocabulary, built = bundle.load(TARGET_WORDS, Vocabulary), []
    for index, (item, entries) in enumerate(zip(items, gathered, strict=True)):
        source, words = batch.source_words.row(index), batch.target_words.row(index)
        if aligner == TRAINED_ALIGNER and _part(step) in bundle:
            model = bundle.load(_part(step), PairModel)
            matcher = WordMatcher(entries, partial(model.similarities, words), model.jumps)
        else:
            matcher = WordMatcher(entries, partial(lexical_similarities, bundle, source, words))
        lm_words = _lm_words(vocabulary, item.sentence, entries.nbest.words, words.tolist())
        built.append(Networks(entries, matcher.arcs(aligner, backbones), lm_words))
    return built


def train_aligner(draft: Draft, step: Step, items: Sequence[Candidates]) -> None:
    """Trains the `giza` aligner on each backbone paired with hypotheses from across its list."""
    gathered, batch = _gather(draft, step, items)
    pairs = []
    for index, entries in enumerate(gathered):
        rows = Ragged(batch.target_words.row(index)[entries.nbest.tokens], entries.aligned.offsets)
        others = np.unique(np.linspace(0, rows.row_count - 1, _PAIRS_PER_LIST, dtype=int))
        pairs += [(rows.row(0), rows.row(other)) for other in others]
    if pairs := [pair for pair in pairs if all(map(len, pair))]:
        draft.save(_part(step), PairModel.train(*zip(*pairs, strict=True)))


def _part(step: Step) -> str:
    return f"pair-models/{step.output}"


def _gather(
    bundle: Bundle, step: Step, items: Sequence[Candidates]
) -> tuple[list[NetworkEntries], BilingualBatch]:
    count = count_option(step, "hypotheses")
    heads = [{name: one.head(count) for name, one in item.lists.items()} for item in items]
    gathered = gather_entries(heads, dict.fromkeys(step.inputs, 1.0))
    sentences = [item.sentence for item in items]
    return gathered, BilingualBatch(bundle, sentences, [entries.nbest for entries in gathered])


def _lm_words(
    vocabulary: Vocabulary, sentence: Sentence, words: Sequence[str], ids: Sequence[int]
) -> Ragged:
    """The language model's ids for each word. A marker expands to its forced translation."""
    forced = {marker(span.position): vocabulary.ids(span.target) for span in sentence.spans}
    return Ragged.of([forced.get(word) or (own,) for word, own in zip(words, ids, strict=True)])
