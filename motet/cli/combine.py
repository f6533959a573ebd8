"""`motet combine`"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from motet_shared.errors import InputError


def command(
    target: Annotated[
        str, Option(envvar="MOTET_TARGET", help="The outputs' language, such as en.")
    ],
    hyp: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="One system's output, a sentence a line. Repeat it for each."),
    ] = None,
    tune_hyp: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="The same systems on a tuning set, in the same order."),
    ] = None,
    tune_ref: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A reference for the tuning set. Repeat it for more."),
    ] = None,
    save_weights: Annotated[
        Path | None, Option(metavar="FILE", dir_okay=False, help="Where to keep the tuned weights.")
    ] = None,
    weights: Annotated[
        Path | None, Option(metavar="FILE", help="Weights saved earlier, in place of tuning.")
    ] = None,
    aligner: Annotated[
        Literal["ter", "cla", "ihmm", "inchmm", "wra"] | None,
        Option(help="How words are aligned. Default: as the weights were tuned, or wra."),
    ] = None,
    lm: Annotated[
        Path | None,
        Option(metavar="PATH", help="An ARPA language model, or a trained pair: models/zh-en."),
    ] = None,
    encoding: Annotated[str, Option(help="That of the outputs and references.")] = "utf-8",
) -> None:
    """Combine the translations of any systems word by word, and print the result."""
    hyp, tune_hyp, tune_ref = hyp or [], tune_hyp or [], tune_ref or []
    if bool(tune_hyp) != bool(tune_ref):
        raise InputError("tuning needs outputs and references: give --tune-hyp and --tune-ref")
    if tune_hyp and weights:
        raise InputError("--weights takes the place of tuning: give it or --tune-hyp, not both")
    if save_weights and not tune_hyp:
        raise InputError("there are no weights to save: give --tune-hyp and --tune-ref")
    if save_weights and not save_weights.parent.is_dir():
        raise InputError(
            f"there is no folder {save_weights.parent}: make it, to save weights there"
        )
    if save_weights and save_weights.resolve() in map(Path.resolve, (*hyp, *tune_hyp, *tune_ref)):
        raise InputError(f"{save_weights} is one of the inputs: save the weights elsewhere")
    if not hyp and not save_weights:
        raise InputError("there is nothing to combine: give --hyp once for each system")
    if hyp and tune_hyp and len(hyp) != len(tune_hyp):
        raise InputError(
            f"there are {len(hyp)} --hyp files and {len(tune_hyp)} --tune-hyp: "
            "give one of each for every system, in the same order"
        )

    from motet import combination
    from motet_shared.combining import UNTUNED_WARNING, text_options

    tuned = combination.read_weights(weights) if weights else None
    options = text_options(target, len(hyp or tune_hyp), aligner, tuned, bool(lm))
    systems = tuned.systems if tuned else [path.name for path in tune_hyp]
    items = combination.read_outputs(_in_order(hyp, systems), encoding) if hyp else []
    model = combination.read_language_model(lm, options.target) if lm else None
    if tune_hyp:
        lines, count = combination.read_outputs([*tune_hyp, *tune_ref], encoding), len(tune_hyp)
        outputs, references = [line[:count] for line in lines], [line[count:] for line in lines]
        tuned = combination.tune(options, systems, outputs, references, model)
        options = text_options(target, count, aligner, tuned, bool(lm))
        if save_weights:
            combination.write_weights(save_weights, tuned)
    if not tuned:
        print(f"motet: {UNTUNED_WARNING}: give --tune-hyp and --tune-ref", file=sys.stderr)
    combined = combination.combine(options, items, model)
    sys.stdout.buffer.write("".join(f"{line}\n" for line in combined).encode())


def _in_order(paths: Sequence[Path], systems: Sequence[str]) -> Sequence[Path]:
    """Files with just the names of the tuning files go by name, and others by their order."""
    named = {path.name: path for path in paths}
    return [named[name] for name in systems] if sorted(named) == sorted(systems) else paths
