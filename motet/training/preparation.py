"""Settles which pairs a run trains on, tunes on, and learns after tuning."""

from collections.abc import Sequence
from dataclasses import replace

from motet.corpus import Example
from motet.training.base import BaseModel
from motet.training.base_split import Split, joined, split_with_base
from motet.training.dev_overlap import refuse_trained_dev
from motet.training.folding import Corpora, left_out
from motet.training.inputs import AuxiliaryData
from motet.training.recipe import Recipe
from motet.training.selection import MIN_DEV_PAIRS, hold_out


def split_corpora(
    corpora: Corpora,
    dev: Sequence[Example] | None,
    base: BaseModel | None,
    recipe: Recipe,
    seed: int,
) -> Split:
    fold = bool(recipe.fold_dev)
    if base and dev is None:
        split = split_with_base(base, corpora, recipe.held_out, seed, fold)
        if len(split.dev) >= MIN_DEV_PAIRS:
            return split
    if base:
        refuse_trained_dev(base.model, dev or ())
        corpora = joined(base, corpora)
    if dev is not None:
        return Split(corpora, [dev] if fold else [], dev)
    training, dev = hold_out(corpora, recipe.held_out, seed)
    return Split(training, left_out(corpora, training) if fold else [], dev)


def with_base_extras(extras: AuxiliaryData, base: BaseModel) -> AuxiliaryData:
    """What was given again counts once."""
    earlier = base.extras
    given_again = {*extras.target_text}
    return replace(
        extras,
        target_text=[
            *(line for line in earlier.target_text if line not in given_again),
            *extras.target_text,
        ],
        dictionary=[*dict.fromkeys((*earlier.dictionary, *extras.dictionary))],
        gold_links=[*dict.fromkeys((*earlier.gold_links, *extras.gold_links))],
        speech_dev=extras.speech_dev or earlier.speech_dev,
        licences={**base.model.origin.resources, **extras.licences},
    )
