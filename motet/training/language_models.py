"""The stage that estimates the target language models."""

from functools import partial

from motet.training.context import TrainingContext
from motet_models import parts
from motet_models.arrays.parallel import run_in_parallel
from motet_models.combine.selection import train_short_models
from motet_models.lm.estimate import estimate_ngrams
from motet_models.lm.model import build_model
from motet_models.parts import vocabularies
from motet_models.rescore.neighbours import NEIGHBOURS, build_neighbour_index
from motet_models.search.extra_models import save_class_model, save_extra_model
from motet_shared.languages import parse_pair
from motet_shared.text import target_tokens


def train_language_models(context: TrainingContext) -> None:
    draft, recipe, bitext = context.draft, context.recipe, context.bitext
    source, target = bitext.sentence_pairs()

    def main_model() -> None:
        ngrams = estimate_ngrams(target, len(vocabularies(draft)[1]), recipe.lm_order)
        draft.save(parts.LANGUAGE_MODEL, build_model(ngrams))

    def other_models() -> None:
        draft.save(NEIGHBOURS, build_neighbour_index(source, target))
        if recipe.effort != "quick":
            train_short_models(draft, target)
        if recipe.class_lm:
            save_class_model(draft, target)
        tokenise = partial(target_tokens, parse_pair(draft.card.pair)[1])
        if further := [*filter(None, map(tokenise, context.inputs.extras.target_text))]:
            save_extra_model(draft, "further-lm", further, recipe.lm_order)

    run_in_parallel(main_model, other_models)
