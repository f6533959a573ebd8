"""The alignments that a recipe asks for, and the phrases that they give together."""

from typing import NamedTuple

import numpy as np

from motet.training.bitext import Bitext, vocabularies
from motet.training.recipe import Recipe
from motet.training.selection import MAX_TOKENS
from motet_models.align.aligner import Alignment
from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.bundle import Draft
from motet_models.rules.phrases import Provenance, extract_phrases
from motet_models.search.systems import save_phrases


class Aligned(NamedTuple):
    bitext: Bitext
    links: Ragged
    """Those of every row under the first alignment, then under the second, and so on."""

    @property
    def first(self) -> AlignedCorpus:
        """The sentence pairs under one alignment, for the models that cannot use more."""
        rows, bitext = np.arange(self.bitext.sentences), self.bitext
        return AlignedCorpus(
            bitext.source.take(rows), bitext.target.take(rows), self.links.take(rows)
        )


def align_bitext(bitext: Bitext, alignment: Alignment) -> Aligned:
    return Aligned(bitext, alignment.corpus.links)


def learn_phrases(draft: Draft, aligned: Aligned, recipe: Recipe) -> None:
    bitext, links = aligned
    rows = np.arange(links.row_count, dtype=np.int32) % bitext.source.row_count
    corpus = AlignedCorpus(bitext.source.take(rows), bitext.target.take(rows), links)
    domains = bitext.domains[rows] if recipe.domain_features else np.zeros_like(rows)
    longest = recipe.phrase_length or MAX_TOKENS
    rules = extract_phrases(corpus, *vocabularies(draft), longest, Provenance(rows, domains))
    save_phrases(draft, rules)
