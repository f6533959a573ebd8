"""The alignments that a recipe asks for, and the phrases that they give together."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from motet.training.bitext import Bitext, vocabularies
from motet.training.recipe import Recipe
from motet.training.recutting import recuttings
from motet.training.selection import MAX_TOKENS
from motet_models.align.aligner import Alignment, align
from motet_models.align.corpus import AlignedCorpus
from motet_models.align.methods import Aligners, Gold
from motet_models.align.projection import project
from motet_models.arrays.ragged import Ragged, stacked
from motet_models.bundle import Bundle, Draft
from motet_models.rules.phrases import Provenance, extract_phrases
from motet_models.rules.ruleset import RuleSet
from motet_shared.errors import InputError

_RELIABLE_LOGPROB = math.log(0.5)
_RELIABLE_LENGTH = 3

Report = Callable[[str], None]


class Aligned(NamedTuple):
    bitext: Bitext
    links: Ragged
    """Those of every row under the first alignment, then under the second, and so on."""
    own: int = 0
    """Which of them is the first that was made in the model's own tokens."""

    @property
    def first(self) -> AlignedCorpus:
        """The sentence pairs under one alignment, for the models that cannot use more."""
        return self.under(0)

    def under(self, alignment: int) -> AlignedCorpus:
        source, target, _, count, _ = self.bitext
        rows = np.arange(count)
        links = self.links.take(alignment * source.row_count + rows)
        return AlignedCorpus(source.take(rows), target.take(rows), links)


def train_alignment(model: Bundle, bitext: Bitext, recipe: Recipe, report: Report) -> Alignment:
    """The models that every aligner starts from. Their corpus may have more rows than `bitext`."""
    alignment = align(bitext.source, bitext.target, report)
    if not len(alignment.corpus.links.values):
        raise InputError("the corpus is too small to show which words match: give more pairs")
    if not recipe.two_step:
        return alignment
    sources, targets = _reliable_phrases(model, alignment.corpus)
    report(f"again, with {sources.row_count:,} reliable phrase pairs")
    return align(stacked([bitext.source, sources]), stacked([bitext.target, targets]), report)


def run_aligners(
    bitext: Bitext, alignment: Alignment, recipe: Recipe, report: Report
) -> list[Ragged]:
    gold = Gold(bitext.sentences - bitext.gold_links.row_count, bitext.gold_links)
    found = Aligners(alignment, recipe.aligners, gold, report).links(recipe.heuristics)
    return [links.take(np.arange(bitext.source.row_count)) for links in found]


def align_recut(model: Bundle, bitext: Bitext, recipe: Recipe, report: Report) -> list[Ragged]:
    """An alignment of the model's own tokens from each other way to cut the text."""
    return [
        project(align(source.pieces, target.pieces, report).corpus.links, source, target)
        for source, target in recuttings(model, bitext, recipe)
    ]


def learn_phrases(draft: Draft, aligned: Aligned, recipe: Recipe) -> RuleSet:
    bitext, links, _ = aligned
    rows = np.arange(links.row_count, dtype=np.int32) % bitext.source.row_count
    corpus = AlignedCorpus(bitext.source.take(rows), bitext.target.take(rows), links)
    domains = bitext.domains[rows] if recipe.domain_features else np.zeros_like(rows)
    longest = recipe.phrase_length or MAX_TOKENS
    return extract_phrases(corpus, *vocabularies(draft), longest, Provenance(rows, domains))


def _reliable_phrases(model: Bundle, corpus: AlignedCorpus) -> tuple[Ragged, Ragged]:
    """The short pairs whose sides each predict the other more often than not."""
    rules = extract_phrases(corpus, *vocabularies(model), _RELIABLE_LENGTH)
    columns = [rules.names.index(name) for name in ("phrase-forward", "phrase-backward")]
    reliable = np.flatnonzero((rules.features[:, columns] > _RELIABLE_LOGPROB).all(axis=1))
    return rules.sources.take(reliable), rules.targets.take(reliable)
