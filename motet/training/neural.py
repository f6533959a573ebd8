"""The way in to `motet.nmt`, which is imported only when needed, since PyTorch may be missing."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from motet.publishing import model_in_use, publish_checked
from motet.training.naming import model_name
from motet.training.progress import Progress
from motet.training.recipe import Recipe, recipe_for
from motet.tuning.kept_strategies import complete_strategies
from motet_gateway.translation.strategies import DEFAULT_STRATEGY
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.manifest import Origin
from motet_models.nmt.settings import NEURAL
from motet_models.parts import SOURCE_WORDS, TARGET_WORDS
from motet_models.systems.registry import system_cards
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair
from motet_shared.strategy import Decoding, Strategy

if TYPE_CHECKING:
    from motet.nmt.stage import NeuralTraining


def open_neural(
    recipe: Recipe, pair: str, has_corpus: bool, note: Callable[[str], None]
) -> AbstractContextManager["NeuralTraining"]:
    if not all(map(find_spec, ("torch", "transformers"))):
        raise InputError(
            "training the system neural needs PyTorch and Transformers: "
            "run `pip install '.[neural]'` in Motet's folder"
        )
    from motet.nmt.stage import NeuralTraining

    return NeuralTraining.open(recipe, pair, has_corpus, note)


def assisted_first_process() -> bool:
    """Under `torchrun`, every process but the first only helps to train the neural model."""
    if is_assistant := int(os.environ.get("RANK", 0)) > 0 and "TORCHELASTIC_RUN_ID" in os.environ:
        from motet.nmt.stage import assist_training

        assist_training()
    return is_assistant


def import_pretrained(
    model: str, pair: str, out: Path, *, name: str | None = None, progress: Progress | None = None
) -> Bundle:
    """Publishes a Hugging Face translation model as it is, as a model's only system."""
    pair, progress = "-".join(parse_pair(pair)), progress or Progress()
    recipe = recipe_for("quick", {"pretrained": model, "decoders": NEURAL})
    name = model_name(name, pair)
    in_use = model_in_use(out / name, pair)
    with (
        open_neural(recipe, pair, False, progress.note) as neural,
        Draft.begin(out, pair, name) as draft,
    ):
        with progress.stage("Converting the pretrained model"):
            neural.convert(draft)
        for part in (SOURCE_WORDS, TARGET_WORDS):  # with no corpus, every word is unknown
            draft.save(part, Vocabulary(()))
        alone = Strategy((Decoding(NEURAL),))
        draft.describe(system_cards([NEURAL]), dict.fromkeys(("fast", DEFAULT_STRATEGY), alone))
        draft.origin = Origin(msgspec.to_builtins(recipe), neural.resources)
        complete_strategies(draft, [in_use] if in_use else [], progress.note)
        return publish_checked(draft, in_use, progress.note)
