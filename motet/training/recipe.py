"""A recipe says which methods training uses. A preset is a recipe with a name."""

import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from motet.corpus import Example
from motet.tuning.plans import SCORED_POOL
from motet_models.align.names import AlignerName, SegmentationName
from motet_models.align.symmetrise import DEFAULT_HEURISTIC, Heuristic
from motet_models.nmt.settings import NEURAL
from motet_models.optimize.optimizers import Optimizer
from motet_models.parts import NumberMode
from motet_models.rescore.features import FeatureSet
from motet_models.search.stacks import MAX_DISTORTION_LIMIT
from motet_models.search.storage import DECODERS
from motet_shared.errors import InputError


class Recipe(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    effort: Literal["quick", "default", "full"]
    """The size of the tuning budget, and how many combinations are tuned."""
    decoders: tuple[str, ...]
    held_out: Annotated[int, Meta(ge=2)]
    """The most pairs to tune on, when the user gives none."""
    lm_order: Annotated[int, Meta(ge=1, le=10)] = 5
    phrase_length: Annotated[int, Meta(ge=0)] = 7
    """0 is unlimited."""
    aligners: Annotated[tuple[AlignerName, ...], Meta(min_length=1)] = ("agreement",)
    heuristics: Annotated[tuple[Heuristic, ...], Meta(min_length=1)] = (DEFAULT_HEURISTIC,)
    """Phrases come from every aligner under every heuristic."""
    two_step: bool = False
    segmentations: tuple[SegmentationName, ...] = ()
    """The segmentations in which Chinese or Japanese is aligned, besides the model's own."""
    stems: Annotated[int, Meta(ge=0)] = 0
    """If not 0, words are also aligned by their stems: this many first letters."""
    split_hyphens: bool = False
    names: bool = False
    """Whether the Chinese names that the corpus spells train a recogniser, and are aligned too."""
    numbers: NumberMode = "spans"
    """Whether rules' translations of values are forced, compete with phrases, or are not made."""
    dictionary: bool = True
    """Whether the built-in dictionary, if the pair has one, adds to the corpus's translations."""
    class_lm: bool = False
    distortion_limit: Annotated[int, Meta(ge=0, le=MAX_DISTORTION_LIMIT)] | None = None
    """None leaves this limit, or the next two, to each decoder."""
    jump_limit: Annotated[int, Meta(ge=0)] | None = None
    table_limit: Annotated[int, Meta(ge=1, le=1000)] | None = None
    """The most translations of one source phrase that search considers."""
    prune: bool = False
    """Whether to leave out the rules, long n-grams and network rows that seldom change a result."""
    rescorer_models: bool = True
    """Without them, rescoring has only IBM 1 and what the lists themselves show."""
    rescoring: FeatureSet = "all"
    """The features that strategies rescore by: those of one paper, or all that the model has."""
    neural_passes: Annotated[int, Meta(ge=0)] = 5
    """Those of the rescorer's small joint models, not of the system `neural`."""
    pretrained: str = ""
    """The translation model that `neural` starts from: a Hugging Face id, or a folder."""
    neural_encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    """The encoder that it starts from if there is none. With `none`, it starts from scratch."""
    neural_minutes: Annotated[float, Meta(gt=0, le=100_000)] = 36.0
    strategies: tuple[str, ...] = ()
    """The combinations to tune, of which the first is `best`, or `all`. If empty, the effort's."""
    select_members: bool = True
    """Whether dev chooses `best` and its systems, if no strategy is named. Else it pools all."""
    optimizer: Optimizer = "mert"
    reference_length: Literal["closest", "shortest"] = "closest"
    fold_dev: bool | None = None
    """Whether to learn from dev too, once the weights are tuned. None: if it was held out."""
    store_text: bool = True
    """Whether the model keeps the text that it learnt from, for `--base` and later comparisons."""

    @property
    def limits(self) -> dict[str, int]:
        limits = {
            "distortion_limit": self.distortion_limit,
            "jump_limit": self.jump_limit,
            "table_limit": self.table_limit,
        }
        return {name: limit for name, limit in limits.items() if limit is not None}


def _paper(decoders: tuple[str, ...], strategy: str, **methods: Any) -> Recipe:
    """A published system, without the dictionary and the features that none of them had."""
    plain = Recipe(
        "default", decoders, held_out=1500, dictionary=False, rescoring="i2r", neural_passes=0
    )
    return replace(plain, strategies=(strategy,), **methods)


_BTG = ("btg-bound", "btg-lar", "btg-unibrack")
_DEFAULT = Recipe(
    "default",
    ("phrase", "phrase-rtl", "btg-bound", "hiero", "hiero@characters", "phrase-rtl@ibm4"),
    held_out=1500,
    segmentations=("segmenter", "characters"),
    stems=4,
    split_hyphens=True,
    names=True,
    class_lm=True,
    # They were selected on several thousand pairs. On half of a dev set, the choice is mostly luck.
    select_members=False,
    prune=True,
)

PRESETS = {
    "quick": Recipe("quick", ("phrase", "btg-bound"), held_out=1000, rescorer_models=False),
    "default": _DEFAULT,
    "neural": replace(
        _DEFAULT, decoders=("phrase", "btg-bound", "hiero", NEURAL), strategies=(SCORED_POOL,)
    ),
    "full": replace(
        _DEFAULT,
        effort="full",
        decoders=(*DECODERS, "phrase@pinyin", "phrase@char-pinyin", "phrase@unpunctuated"),
        held_out=2500,
        aligners=("agreement", "ibm4"),
        prune=False,
        neural_passes=8,
        select_members=True,
    ),
    "i2r-2010": _paper(
        ("phrase", "phrase@agreement", *_BTG),
        "cn-giza",
        aligners=("ibm4",),
        heuristics=("grow-diag-final-and", "grow-diag-final", "intersection", "union"),
        split_hyphens=True,
    ),
    "i2r-2008": _paper(
        ("phrase", "phrase@characters", "phrase@digits", "hiero", "btg-bound", "btg-lar"),
        "vote",
        aligners=("ibm4",),
    ),
    "casia-2009": _paper(
        tuple(
            name + view for name in ("phrase", "hiero", "btg-bound") for view in ("", "@bandore")
        ),
        "cn-rescore",
        aligners=("ibm4", "agreement"),
        two_step=True,
        segmentations=("segmenter", "characters"),
        names=True,
        table_limit=40,
    ),
    "msra-2010": _paper(
        ("phrase", "btg-bound", "hiero", "dep-hiero", "dep-btg", "ghkm", "treelet"),
        "cn-inchmm",
        aligners=("ibm4", "itg", "discriminative"),
        rescoring="msra",
    ),
    "talp-2006": _paper(
        ("phrase@smr", "tuple"),
        "select",
        aligners=("ibm4",),
        heuristics=("union",),
        phrase_length=0,
        lm_order=4,
        distortion_limit=5,
        jump_limit=3,
    ),
}

SINGLE_DECODER_OPTIONS = {"effort": "quick", "rescorer-models": False}
"""What `default` gives up for one decoder: it would triple the time for a few tenths of BLEU."""
SMALL_CORPUS_CHARACTERS = 1_000_000
"""Below this, `default` does not prune: the model is small anyway, and needs all that it has."""
LARGE_CORPUS_CHARACTERS = 20_000_000
LARGE_CORPUS_OPTIONS = {
    "segmentations": (),
    "stems": 0,
    "split-hyphens": False,
    "phrase-length": 5,
    "class-lm": False,
}
"""What `default` gives up on a large corpus, to stay within an ordinary machine's memory."""


def recipe_for(preset: str, options: Mapping[str, Any]) -> Recipe:
    """A preset with some options changed. A list may be written as names joined by commas."""
    if preset not in PRESETS:
        raise InputError(f"there is no preset {preset!r}: choose from {', '.join(PRESETS)}")
    fields = msgspec.to_builtins(PRESETS[preset])
    kinds = {field.encode_name: field.type for field in msgspec.structs.fields(Recipe)}
    for name, value in options.items():
        if name in ("operation-model", "domain-features"):
            raise InputError(f"the option {name} was removed, as it lowered BLEU: leave it out")
        if name not in fields:
            raise InputError(f"there is no option {name!r}: choose from {', '.join(fields)}")
        if isinstance(fields[name], list | tuple) and isinstance(value, str):
            value = value.replace(",", " ").split()
        try:
            fields[name] = msgspec.convert(value, kinds[name], strict=False)
        except msgspec.ValidationError as error:
            remedy = ", ".join(_choices(kinds[name]))
            raise InputError(
                f"the option {name} has a wrong value: {error}"
                + (remedy and f". Choose from {remedy}")
            ) from None
    return msgspec.convert(fields, Recipe)


def recipe_for_corpus(
    preset: str,
    options: Mapping[str, Any],
    corpora: Sequence[Sequence[Example]],
    has_gold_links: bool,
    note: Callable[[str], None],
) -> Recipe:
    """The recipe, with the defaults that suit the input. The user's options take precedence."""
    size = sum(len(each.source) + sum(map(len, each.references)) for each in chain(*corpora))
    if options.get("pretrained"):
        preset = "neural" if preset == "default" else preset
        options = {**options, "decoders": (*recipe_for(preset, options).decoders, NEURAL)}
    if preset in ("default", "neural") and size > LARGE_CORPUS_CHARACTERS:
        note("the corpus is large: unless told otherwise, one alignment and shorter phrases")
        options = {**LARGE_CORPUS_OPTIONS, **options}
    if "decoders" in options:
        options = {"select-members": True, **options}
    if size < SMALL_CORPUS_CHARACTERS:
        options = {"prune": False, **options}
    decoders = recipe_for(preset, options).decoders
    is_alone = len(decoders) == 1 and "all" not in decoders and "strategies" not in options
    if preset == "default" and is_alone:
        note("one decoder: unless told otherwise, quick tuning and no rescoring models")
        options = {**SINGLE_DECODER_OPTIONS, **options}
    recipe = recipe_for(preset, options)
    if recipe.numbers != "spans" and NEURAL in recipe.decoders:
        raise InputError(f"the system neural needs numbers=spans, not numbers={recipe.numbers}")
    if has_gold_links and "discriminative" not in recipe.aligners:
        return replace(recipe, aligners=(*recipe.aligners, "discriminative"))
    return recipe


def _choices(kind: object) -> Iterator[str]:
    """The names that a type allows."""
    for argument in get_args(kind):
        yield from [argument] if isinstance(argument, str) else _choices(argument)


def read_options(file: Path | None, assignments: Iterable[str]) -> dict[str, Any]:
    """The options in a TOML file, and then those written as NAME=VALUE."""
    try:
        options = tomllib.loads(file.read_text("utf-8-sig")) if file else {}
    except ValueError as error:
        raise InputError(f"cannot read the recipe {file} as TOML in UTF-8: {error}") from None
    for name, equals, value in (assignment.partition("=") for assignment in assignments):
        if not equals:
            raise InputError(f"{name!r} has no value: write --set {name}=VALUE")
        options[name] = value
    return options
