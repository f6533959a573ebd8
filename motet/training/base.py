"""The model that training extends: its text, its recipe, and what need not be learnt again."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, Self

from msgspec.structs import fields

from motet.corpus import Example
from motet.training.dev_overlap import were_trained_dev
from motet.training.inputs import AuxiliaryData
from motet.training.progress import Progress
from motet.training.recipe import Recipe, recipe_for
from motet.training_data.stored import TRAINING_DATA, StoredDev, StoredPairs, load_stored, sample
from motet_models.bundle import Bundle
from motet_models.manifest import MANIFEST
from motet_models.nmt.settings import NEURAL
from motet_models.rescore.neighbours import NEIGHBOURS, NeighbourIndex
from motet_shared.errors import InputError

EXTRAS = f"{TRAINING_DATA}/extras"  # AuxiliaryData
_INHERITED = {field.encode_name for field in fields(Recipe)} - {"fold-dev", "pretrained"}
_MIN_RECOVERED_SHARE = 0.8
_RECOVERED_DEV_PAIRS = 1000


def open_base(base: Path | Bundle, pair: str, name: str, progress: Progress) -> "BaseModel":
    model = base if isinstance(base, Bundle) else _find(base, pair, name)
    with progress.stage("Reading the base"):
        extended = BaseModel.of(model, pair)
    count = len(extended.pairs.everything)
    progress.note(f"extending {model.card.name}@{model.card.version}, with its {count:,} pairs")
    if extended.pairs.is_recovered:
        progress.note("it does not store its text, so these were recovered from its tables")
        if files := [each for each in model.origin.resources if Path(each).suffix]:
            progress.note(f"what it learnt from {', '.join(files)} is lost unless given again")
    return extended


def _find(folder: Path, pair: str, name: str) -> Bundle:
    """A model's folder or a version's, or else the folder's model of this name or this pair."""
    if (folder / MANIFEST).exists():
        folder = folder.resolve()
        is_version = (folder.parent / MANIFEST).exists()
        return Bundle.open(folder.parent, folder.name) if is_version else Bundle.open(folder)
    for each in (name, pair):
        if (folder / each / MANIFEST).exists():
            return Bundle.open(folder / each)
    raise InputError(
        f"there is no {pair} model in {folder} to extend: give a folder of models, "
        "a model's own folder, or starter"
    )


@dataclass(frozen=True)
class BaseModel:
    model: Bundle
    pairs: StoredPairs
    dev: list[Example]
    is_own_dev: bool = True
    """Whether it was tuned on `dev`. If not, that is a sample of its corpus."""

    @classmethod
    def of(cls, model: Bundle, pair: str) -> Self:
        name = f"the model in {model.folder.parent}"
        if model.card.pair != pair:
            raise InputError(f"{name} translates {model.card.pair}: give a base for {pair}")
        if not (pairs := StoredPairs.of(model)):
            remedy = "train on your pairs without --base"
            if pretrained := model.origin.recipe.get("pretrained"):
                remedy = f"fine-tune with --pretrained {pretrained} and --corpus instead"
            raise InputError(f"{name} was imported, and has no corpus to extend: {remedy}")
        if not pairs.is_recovered:
            return cls(model, pairs, StoredDev.of(model).examples)
        [recovered], count = pairs.corpora, len(model.load(NEIGHBOURS, NeighbourIndex).sizes)
        if len(recovered) < _MIN_RECOVERED_SHARE * count:
            raise InputError(
                f"{name} does not store its text, and only {len(recovered):,} of its {count:,} "
                "pairs can be recovered: train on the original files and the new ones together"
            )
        plain = [each for each in recovered if not each.has_placeholder]
        examples = [each.example for each in plain]
        dev = [*compress(examples, were_trained_dev(model, examples))]
        is_own_dev = bool(dev)
        dev = dev or [*sample(examples, min(len(examples) // 10, _RECOVERED_DEV_PAIRS))]
        sources = {each.source for each in dev}
        held = [each for each in recovered if each.source in sources]
        rest = [each for each in recovered if each.source not in sources]
        return cls(model, StoredPairs([rest], [held], is_recovered=True), dev, is_own_dev)

    @cached_property
    def extras(self) -> AuxiliaryData:
        return load_stored(self.model, EXTRAS, AuxiliaryData) or AuxiliaryData()

    def keeps_neural(self, options: Mapping[str, Any]) -> bool:
        """Whether it has a system `neural`, which these options do not ask to train again."""
        is_asked = "neural-minutes" in options or bool(options.get("pretrained"))
        return NEURAL in self.model.card.systems and not is_asked

    def options(self, preset: str | None, given: Mapping[str, Any]) -> dict[str, Any]:
        """The user's options over its own recipe or, with a preset, over its `neural` alone."""
        card, recipe = self.model.card, self.model.origin.recipe
        if preset is None:
            options = {name: recipe[name] for name in _INHERITED if name in recipe}
            options["decoders"] = card.own_systems
        elif NEURAL in card.systems:
            options = {"decoders": [*dict.fromkeys((*recipe_for(preset, {}).decoders, NEURAL))]}
        else:
            return dict(given)
        if NEURAL in card.systems:
            if NEURAL in recipe_for("quick", options | dict(given)).decoders:
                options["pretrained"] = recipe.get("pretrained", "")
            else:
                options.pop("strategies", None)  # they may need it
        return options | dict(given)
