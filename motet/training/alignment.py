"""The stage that aligns words, and the one that trains the rescorer from its alignment models."""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np

from motet.training.bitext import ALIGNED, SCRATCH, AlignedBitext, Bitext, aligned_part
from motet.training.context import TrainingContext
from motet.training.reuse import reuse_rescoring_networks
from motet.training.segmentations import (
    alternative_segmentations,
    is_aligned_by_characters,
    resegmented,
)
from motet_models.align.aligner import Alignment, align
from motet_models.align.corpus import AlignedCorpus
from motet_models.align.discriminative import GoldLinks
from motet_models.align.methods import Aligners
from motet_models.align.names import OWN_ALIGNMENTS, OwnAlignment
from motet_models.align.projection import project
from motet_models.align.symmetrise import DEFAULT_HEURISTIC
from motet_models.align.translations import lexicon_of
from motet_models.arrays.ragged import Ragged, stacked
from motet_models.bundle import Bundle
from motet_models.parts import BACKWARD_LEXICON, FORWARD_LEXICON, vocabularies
from motet_models.rescore.training import train_rescorer
from motet_models.rules.phrases import extract_phrases
from motet_models.search.storage import view_of
from motet_shared.errors import InputError

_PROJECTED = f"{SCRATCH}/projected"
_RELIABLE_LOGPROB = math.log(0.5)
_RELIABLE_LENGTH = 3
_MAX_RESCORER_TOKENS = 1_500_000


def align_words(context: TrainingContext) -> None:
    """Saves the IBM 1 lexicons, the recipe's alignments, and those that a system has to itself."""
    draft, bitext, recipe = context.draft, context.bitext, context.recipe
    shared = [OwnAlignment("agreement", name) for name in alternative_segmentations(draft, recipe)]
    views = dict.fromkeys(map(view_of, context.systems))
    own = {view: OWN_ALIGNMENTS[view] for view in views if view in OWN_ALIGNMENTS}
    found = _projected_links(context, [*shared, *own.values()])
    alignment, aligners = train_aligners(context, draft, bitext)
    for part, model in zip((FORWARD_LEXICON, BACKWARD_LEXICON), alignment.ibm1, strict=True):
        draft.save(part, lexicon_of(alignment.grid, model))
    direct, projected = recipe_links(context, aligners, bitext), [found[each] for each in shared]
    # Some models learn from the first alignment alone, and one made in characters is much the best.
    leading = len(projected) * is_aligned_by_characters(draft, recipe)
    links = stacked([*projected[:leading], *direct, *projected[leading:]])
    draft.save(ALIGNED, AlignedBitext(bitext, links, leading))
    for view, each in own.items():
        links = found.get(each) or aligners.links(each.aligner, recipe.heuristics[:1])[0]
        rows = np.arange(bitext.source.row_count)
        draft.save(aligned_part(view), AlignedBitext(bitext, links.take(rows)))
    if recipe.rescorer_models and _rescorer_stride(bitext) == 1:
        context.alignment = alignment


def _projected_links(
    context: TrainingContext, alignments: Sequence[OwnAlignment]
) -> dict[OwnAlignment, Ragged]:
    """The bitext's links under those alignments that are made in another segmentation.

    They leave nothing but links, so they include the held-out pairs, and are made once.
    """
    draft, whole, report = context.draft, context.whole_bitext, context.progress.detail
    parts = {each: f"{_PROJECTED}/{each.aligner}-{each.segmentation}" for each in alignments}
    segmentations = dict.fromkeys(each.segmentation for each in parts if each.segmentation)
    for name in () if context.unfolded else segmentations:
        sides = resegmented(draft, whole, name, context.recipe)
        aligners = Aligners(align(sides[0].pieces, sides[1].pieces, report), progress=report)
        for each in (each for each in parts if each.segmentation == name):
            [links] = aligners.links(each.aligner, [DEFAULT_HEURISTIC])
            draft.save(parts[each], project(links, *sides))
    size = whole.source.row_count
    rows = np.arange(size - context.bitext.source.row_count, size)
    return {each: draft.load(parts[each], Ragged).take(rows) for each in parts if each.segmentation}


def train_rescorer_models(context: TrainingContext) -> None:
    draft, bitext, report = context.draft, context.bitext, context.progress.detail
    rows = np.arange(0, bitext.sentences, stride := _rescorer_stride(bitext))
    corpus = AlignedCorpus(*(side.take(rows) for side in context.training_data.corpus))
    if stride > 1:
        alignment = align(corpus.source, corpus.target, report)
    else:
        alignment = context.alignment or train_alignment(context, draft, bitext)
    context.alignment, alignment = None, alignment._replace(corpus=corpus)
    # The neural models are slow to train, and a few more pairs would hardly change them.
    passes = 0 if context.unfolded else context.recipe.neural_passes
    if passes and reuse_rescoring_networks(context):
        passes = 0
    train_rescorer(draft, alignment, passes, context.seed, report, context.recipe.prune)


def train_alignment(context: TrainingContext, model: Bundle, bitext: Bitext) -> Alignment:
    """The models that every aligner starts from. Their corpus may have more rows than `bitext`."""
    report = context.progress.detail
    alignment = align(bitext.source, bitext.target, report)
    if not len(alignment.corpus.links.values):
        raise InputError("the corpus is too small to show which words match: give more pairs")
    if not context.recipe.two_step:
        return alignment
    sources, targets = _reliable_phrases(model, alignment.corpus)
    report(f"again, with {sources.row_count:,} reliable phrase pairs")
    return align(stacked([bitext.source, sources]), stacked([bitext.target, targets]), report)


def train_aligners(
    context: TrainingContext, model: Bundle, bitext: Bitext
) -> tuple[Alignment, Aligners]:
    alignment = train_alignment(context, model, bitext)
    gold = GoldLinks(bitext.sentences - bitext.gold_links.row_count, bitext.gold_links)
    return alignment, Aligners(alignment, gold, context.progress.detail)


def recipe_links(context: TrainingContext, aligners: Aligners, bitext: Bitext) -> list[Ragged]:
    """The bitext's links under each of the recipe's aligners and heuristics."""
    recipe, rows = context.recipe, np.arange(bitext.source.row_count)
    found = (aligners.links(name, recipe.heuristics) for name in recipe.aligners)
    return [links.take(rows) for links in chain.from_iterable(found)]


def _rescorer_stride(bitext: Bitext) -> int:
    """The rescorer learns from every n-th pair of a large corpus."""
    return math.ceil(len(bitext.target.values) / _MAX_RESCORER_TOKENS)


def _reliable_phrases(model: Bundle, corpus: AlignedCorpus) -> tuple[Ragged, Ragged]:
    """The short pairs whose sides each predict the other more often than not."""
    rules = extract_phrases(corpus, *vocabularies(model), _RELIABLE_LENGTH)
    columns = [rules.names.index(name) for name in ("phrase-forward", "phrase-backward")]
    reliable = np.flatnonzero((rules.features[:, columns] > _RELIABLE_LOGPROB).all(axis=1))
    return rules.sources.take(reliable), rules.targets.take(reliable)
