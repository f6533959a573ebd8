"""`tuple`: an n-gram model over minimal bilingual units, with reordering (Mariño et al. 2006)."""

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.vocabulary import RESERVED, UNKNOWN
from motet_models.bundle import Bundle, Draft
from motet_models.lm.estimate import train_ngram_model
from motet_models.parts import vocabularies
from motet_models.rules.table import FIRST_EXTRACTED_RULE
from motet_models.rules.tuples import extract_tuples
from motet_models.search.decoders.phrase import Phrase
from motet_models.search.families import StackDecoderSpec
from motet_models.search.scorers.tuples import TUPLE_FEATURE, TupleLanguageModel, TupleModel
from motet_models.search.spec import DecoderSettings, DecoderTrainingData

_ORDER = 4
_WEIGHTS = {TUPLE_FEATURE: 0.03, "lm": 0.09, "tuples": 0.08}


class TupleNgram(StackDecoderSpec):
    initial = Phrase.initial.with_weights(_WEIGHTS)
    grammar_part = "tuples"

    def __init__(self, bundle: Bundle, settings: DecoderSettings) -> None:
        super().__init__(bundle, settings)
        self.add_costly(TupleLanguageModel.of(bundle.load(TUPLE_FEATURE, TupleModel), self.layout))

    @classmethod
    def train(cls, draft: Draft, data: DecoderTrainingData) -> None:
        train_tuples(draft, data.corpus, unfold=True)


def train_tuples(draft: Draft, corpus: AlignedCorpus, unfold: bool) -> None:
    rules, sequences, parts = extract_tuples(corpus, vocabularies(draft), unfold)
    table = TupleNgram.save_rules(draft, rules)
    # Only tuples that the text has get a symbol. Built-in and borrowed rules are unknown.
    known = np.union1d(sequences.values, np.arange(len(RESERVED)))
    symbols = np.full(len(table.rules), UNKNOWN, np.int32)
    symbols[known] = np.arange(len(known))
    before, after = FIRST_EXTRACTED_RULE, len(table.rules) - FIRST_EXTRACTED_RULE - parts.row_count
    spelled = Ragged(
        np.pad(symbols[parts.values], (before, after), constant_values=UNKNOWN),
        offsets_of(np.pad(parts.lengths, (before, after), constant_values=1)),
    )
    lm = train_ngram_model(sequences.mapped(symbols), len(known), _ORDER)
    draft.save(TUPLE_FEATURE, TupleModel(lm, spelled))
