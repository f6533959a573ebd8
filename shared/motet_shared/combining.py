"""Options and weights for combining plain texts, and the view of a confusion network."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta, Struct

from motet_shared.errors import InputError
from motet_shared.fields import FORBID_EXTRA, LazyField
from motet_shared.languages import resolve_language
from motet_shared.strategy import Step, Strategy
from motet_shared.text.surface import split_surface_tokens

WEIGHTS_FORMAT = 1
MAX_SYSTEMS = 32
MAX_PIECES = 1000
MAX_PIECES_IN_ALL = 8000
MAX_PIECE_CHARACTERS = 1000
"""Words are cached as they are aligned, so long ones would hold memory."""
NETWORK_PREFIX = "cn-"
UNTUNED_WARNING = "this combination is untuned, and can be worse than the best of its inputs"

FormAligner = Literal["ter", "cla", "ihmm", "inchmm", "wra"]
"""The aligners that need no model."""
DEFAULT_ALIGNER: FormAligner = "wra"

Outputs = Sequence[str]
"""One sentence as each system wrote it."""

_Weight = Annotated[float, Meta(ge=-1e6, le=1e6), LazyField(ge=-1e6, le=1e6)]
_Share = Annotated[float, Meta(ge=1e-6, le=1), LazyField(ge=1e-6, le=1)]


@dataclass(frozen=True, slots=True)
class CombinationWeights:
    """Tuned weights for combining some systems, as saved in a file or sent to /combine."""

    __pydantic_config__ = FORBID_EXTRA

    format: int
    target: str
    aligner: FormAligner
    systems: Annotated[tuple[str, ...], LazyField(fail_fast=True)]
    """The tuning files' names. Outputs to combine come in this order."""
    shares: Annotated[tuple[_Share, ...], LazyField(fail_fast=True)]
    """How much each system counts in the consensus."""
    weights: dict[str, _Weight]
    uses_lm: bool = False


class TextOptions(Struct, frozen=True):
    """How to combine texts. Each item is one sentence as each system wrote it."""

    target: str
    aligner: FormAligner = DEFAULT_ALIGNER
    tuned: CombinationWeights | None = None
    use_lm: bool = False
    """Whether to use the language model of the model that the call names."""


def text_options(
    target: str,
    systems: int,
    aligner: FormAligner | None,
    tuned: CombinationWeights | None,
    use_lm: bool,
) -> TextOptions:
    """Checked options. Weights that were tuned with other settings are refused."""
    target = resolve_language(target)
    if not 1 <= systems <= MAX_SYSTEMS:
        raise InputError(f"there are {systems} systems to combine: give from 1 to {MAX_SYSTEMS}")
    if tuned is None:
        return TextOptions(target, aligner or DEFAULT_ALIGNER, None, use_lm)
    check_format(tuned.format)
    if {len(tuned.systems), len(tuned.shares)} != {systems}:
        raise InputError(
            f"the weights are for {len(tuned.shares)} systems, and there are {systems} to combine: "
            f"give {', '.join(tuned.systems)}, in that order, or tune again"
        )
    for setting, then, now in (
        ("the target", tuned.target, target),
        ("the aligner", tuned.aligner, aligner or tuned.aligner),
        ("the language model", "on" if tuned.uses_lm else "off", "on" if use_lm else "off"),
    ):
        if then != now:
            raise InputError(
                f"the weights were tuned with {setting} {then}, not {now}: match them or tune again"
            )
    return TextOptions(target, tuned.aligner, tuned, use_lm)


def check_format(found: int) -> None:
    if found != WEIGHTS_FORMAT:
        raise InputError(
            f"the weights have format {found}, and this Motet reads {WEIGHTS_FORMAT}: "
            "upgrade Motet or tune again"
        )


def check_lengths(names: Sequence[str], systems: Sequence[Sequence[str]]) -> None:
    """Refuses systems whose lines do not pair up, and lines too long to combine."""
    counts = [*map(len, systems)]
    usual = max(counts, key=counts.count)
    if uneven := [f"{name} has {n}" for name, n in zip(names, counts, strict=True) if n != usual]:
        raise InputError(
            f"{names[counts.index(usual)]} has {usual} lines, but {', '.join(uneven)}: "
            "give each the same sentences, one to a line"
        )
    for number, outputs in enumerate(zip(*systems, strict=True), 1):
        if max(map(len, outputs)) <= MAX_PIECES and sum(map(len, outputs)) <= MAX_PIECES_IN_ALL:
            continue
        pieces = [*map(split_surface_tokens, outputs)]
        if any(len(piece) > MAX_PIECE_CHARACTERS for each in pieces for piece in each):
            raise InputError(
                f"line {number} has a word of over {MAX_PIECE_CHARACTERS:,} characters: split it"
            )
        sizes = [*map(len, pieces)]
        if max(sizes) > MAX_PIECES or sum(sizes) > MAX_PIECES_IN_ALL:
            raise InputError(
                f"line {number} of {names[sizes.index(max(sizes))]} is too long: a system may have "
                f"{MAX_PIECES:,} words and marks in a line, and all {MAX_PIECES_IN_ALL:,}. Split it"
            )


@dataclass(frozen=True, slots=True)
class Arc:
    word: str
    """Empty for the empty arc."""
    share: float
    """Its share of the votes in its slot."""
    systems: tuple[str, ...]
    """The inputs that vote for it."""
    chosen: bool
    """Whether the network's best path takes it."""


@dataclass(frozen=True, slots=True)
class NetworkView:
    """The confusion network that gave a sentence's best path."""

    backbone: tuple[str, ...]
    slots: tuple[tuple[Arc, ...], ...]
    """In the order of the sentence, each with its most popular arc first."""


def display_step(inputs: Sequence[str]) -> Step:
    """An untuned network, to show where a strategy builds none."""
    return Step("combiner", NETWORK_PREFIX + DEFAULT_ALIGNER, tuple(inputs), "network")


def network_step(strategy: Strategy) -> Step | None:
    """The strategy's last step that builds a confusion network, if any does."""
    steps = reversed(strategy.steps)
    return next((step for step in steps if step.method.startswith(NETWORK_PREFIX)), None)
