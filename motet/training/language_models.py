"""The stage that estimates the target language models."""

from collections.abc import Sequence
from functools import partial

from motet.training.context import TrainingContext
from motet_models import parts
from motet_models.arrays.parallel import run_in_parallel
from motet_models.arrays.ragged import Ragged
from motet_models.bundle import Draft
from motet_models.combine.selection import train_selection_models
from motet_models.lm.estimate import train_ngram_model
from motet_models.parts import vocabularies
from motet_models.rescore.neighbours import NEIGHBOURS, build_neighbour_index
from motet_models.search.decoders.right_to_left import RIGHT_TO_LEFT, mirrored
from motet_models.search.extra_models import save_class_model, save_extra_model
from motet_models.search.storage import is_right_to_left
from motet_shared.languages import parse_pair
from motet_shared.text import target_tokens


def train_language_models(context: TrainingContext) -> None:
    draft, recipe = context.draft, context.recipe
    source, target = context.bitext.sentence_pairs()
    tokenise = partial(target_tokens, parse_pair(draft.card.pair)[1])
    further = [*filter(None, map(tokenise, context.inputs.extras.target_text))]

    def main_model(scope: Draft, text: Ragged) -> None:
        lm = train_ngram_model(text, len(vocabularies(draft)[1]), recipe.lm_order, recipe.prune)
        scope.save(parts.LANGUAGE_MODEL, lm)

    def extra_models(scope: Draft, text: Ragged, sentences: Sequence[Sequence[str]]) -> None:
        if recipe.class_lm:
            save_class_model(scope, text, recipe.prune)
        if sentences:
            save_extra_model(scope, "further-lm", sentences, recipe.lm_order)

    def other_models() -> None:
        draft.save(NEIGHBOURS, build_neighbour_index(source, target))
        if recipe.effort != "quick":
            train_selection_models(draft, target, recipe.lm_order)
        extra_models(draft, target, further)

    run_in_parallel(partial(main_model, draft, target), other_models)
    if any(map(is_right_to_left, context.systems)):
        backwards = draft.scoped(RIGHT_TO_LEFT), mirrored(target)
        run_in_parallel(
            partial(main_model, *backwards),
            partial(extra_models, *backwards, [each[::-1] for each in further]),
        )
