"""The stage that gives a view its corpus, its alignments and its phrase table."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from motet.training.alignment import recipe_links, train_aligners
from motet.training.bitext import ALIGNED, OUTSIDE_RULES, AlignedBitext, aligned_part
from motet.training.context import TrainingContext
from motet.training.decoders import phrase_rules
from motet.training.tokenising import encode_side
from motet_models.align.projection import Resegmentation, project
from motet_models.arrays.ragged import Ragged, stacked
from motet_models.arrays.types import Longs
from motet_models.arrays.vocabulary import RESERVED, UNKNOWN
from motet_models.bundle import Draft
from motet_models.dictionary.evidence import phrase_keys
from motet_models.dictionary.fallback import FallbackRules
from motet_models.parts import SOURCE_WORDS, vocabularies
from motet_models.search.storage import rewrites_source, save_phrases, scope_of, view_of
from motet_models.views import view_class
from motet_models.views.view import Segmentation, View, ViewTokens


def train_view(context: TrainingContext, system: str) -> None:
    draft, name, scope = context.draft, view_of(system), scope_of(context.draft, system)
    outside = draft.load(OUTSIDE_RULES, FallbackRules)
    if rewrites_source(system):
        view_class(name).train(scope, context.training_data.corpus)
        view = view_class(name)(scope)
        aligned = _viewed_corpus(context, scope, view)
        draft.save(aligned_part(name), aligned)
        outside = _viewed_rules(draft, scope, view, outside, aligned.bitext.source)
    aligned = draft.load(aligned_part(name), AlignedBitext)
    save_phrases(scope, phrase_rules(scope, aligned, outside, context.recipe))


def _viewed_corpus(context: TrainingContext, scope: Draft, view: View) -> AlignedBitext:
    """The model's alignments, moved with the tokens. Tokens that a view cuts are aligned anew."""
    plain = context.draft.load(ALIGNED, AlignedBitext)
    original, target = plain.bitext.source, plain.bitext.target
    rewritten = view.rewrite(vocabularies(context.draft)[0].decode(original))
    bitext = plain.bitext._replace(source=_encoded(scope, rewritten), gold_links=Ragged.of([]))
    pieces = _pieces(original, rewritten, isinstance(view, Segmentation))
    unmoved = Resegmentation(target, _positions(target), np.ones(len(target.values), np.int64))
    links = [project(each, pieces, unmoved) for each in plain.combined().alignments]
    if view.realigns or pieces.widths.max() > 1:
        _, aligners = train_aligners(context, scope, bitext)
        links = [*recipe_links(context, aligners, bitext), *links]
    return AlignedBitext(bitext, stacked(links))


def _pieces(original: Ragged, rewritten: Sequence[ViewTokens], joins: bool) -> Resegmentation:
    """The run of view tokens that each token becomes. One without any is dropped, or joined."""
    origins = Ragged.of([[origin for _, origin in viewed] for viewed in rewritten])
    tokens = original.offsets[origins.owners] + origins.values
    widths, firsts = np.bincount(tokens, minlength=len(original.values)), _positions(original)
    firsts[tokens[::-1]] = _positions(origins)[::-1]
    if joins:
        before = np.maximum.accumulate(np.where(widths > 0, np.arange(len(widths)), 0))
        firsts = np.where(widths > 0, firsts, (firsts + widths - 1)[before])
        widths = np.maximum(widths, 1)
    return Resegmentation(original, firsts, widths)


def _positions(text: Ragged) -> Longs:
    return np.arange(len(text.values)) - text.offsets[text.owners]


def _viewed_rules(
    draft: Draft, scope: Draft, view: View, rules: FallbackRules, corpus: Ragged
) -> FallbackRules:
    """The fallback rules with their sources in the view, where homophones, say, become one."""
    phrases = vocabularies(draft)[0].decode(rules.sources)
    distinct = [*dict.fromkeys(phrases)]
    viewed = (
        [[*zip(each, count())] for each in distinct] if view.reorders else view.rewrite(distinct)
    )
    rows = dict(zip(distinct, count()))
    sources = _encoded(scope, viewed).take([rows[each] for each in phrases])
    first_words = sources.values[sources.offsets[:-1]]
    seen = np.bincount(corpus.values, minlength=first_words.max(initial=0) + 1)[first_words]
    sightings = np.maximum(rules.sightings, seen * (sources.lengths == 1)).astype(np.int32)
    _, kept = np.unique(3 * phrase_keys(sources) ^ phrase_keys(rules.targets), return_index=True)
    return rules._replace(sources=sources, sightings=sightings).take(np.sort(kept).astype(np.int32))


def _encoded(scope: Draft, rewritten: Sequence[ViewTokens]) -> Ragged:
    # Alignment needs a word on each side.
    sources = [[token for token, _ in viewed] or [RESERVED[UNKNOWN]] for viewed in rewritten]
    return encode_side(scope, SOURCE_WORDS, sources)
