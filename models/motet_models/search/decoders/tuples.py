"""`tuple`: TALP's n-gram system (Mariño et al. 2006), on unfolded tuples and a reordering graph.

tuple-lm    a 4-gram model over the tuples, in the order of the target
deletions   how many of them have no target word
"""

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import RESERVED, UNKNOWN
from motet_models.bundle import Bundle, Draft
from motet_models.lm.estimate import train_ngram_model
from motet_models.parts import vocabularies
from motet_models.rules.table import FIRST_EXTRACTED_RULE
from motet_models.rules.tuples import extract_tuples
from motet_models.search.decoders.graph import GraphDecoderSpec
from motet_models.search.scorers.tuples import TUPLE_FEATURE, TupleLanguageModel, TupleModel
from motet_models.search.spec import DecoderSettings, DecoderTrainingData

_ORDER = 4
_WEIGHTS = {TUPLE_FEATURE: 0.055, "phrase-forward": 0.01, "lexical-forward": 0.01}


class TupleNgram(GraphDecoderSpec):
    initial = GraphDecoderSpec.initial.with_weights(_WEIGHTS)
    grammar_part = "tuples"

    def __init__(self, bundle: Bundle, settings: DecoderSettings) -> None:
        super().__init__(bundle, settings)
        self.add_costly(TupleLanguageModel.of(bundle.load(TUPLE_FEATURE, TupleModel), self.layout))

    @classmethod
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        train_tuples(draft, data.corpus, unfold=True)
        super().train(draft, data)


def train_tuples(draft: Draft, corpus: AlignedCorpus, unfold: bool) -> None:
    rules, sequences = extract_tuples(corpus, vocabularies(draft), unfold)
    table = TupleNgram.save_rules(draft, rules)
    # The rules that the text lacks share a last symbol, which is as unlikely as a new tuple.
    known = np.union1d(sequences.values, np.arange(len(RESERVED)))
    symbols = np.full(len(table.rules), len(known), np.int32)
    symbols[known] = np.arange(len(known))
    symbols[:FIRST_EXTRACTED_RULE] = UNKNOWN
    lm = train_ngram_model(sequences.mapped(symbols), len(known) + 1, _ORDER)
    draft.save(TUPLE_FEATURE, TupleModel(lm, Ragged(symbols, np.arange(len(symbols) + 1))))
