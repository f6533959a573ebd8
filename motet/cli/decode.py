"""`motet decode`"""

import sys
from typing import Annotated

from typer import Option

from motet.cli.options import Pair, RequiredModels, Threads


def command(
    models: RequiredModels,
    pair: Pair,
    decoder: Annotated[str, Option(help="The system to run.")] = "phrase",
    pop_limit: Annotated[
        int | None, Option(help="Candidates scored in each stack or cell. Default: the system's.")
    ] = None,
    beam_threshold: Annotated[
        float | None,
        Option(
            help="How far below the best a candidate may fall, in language-model nats. "
            "Default: it widens with the pop limit."
        ),
    ] = None,
    nbest: Annotated[int, Option(help="Distinct translations of each line.")] = 1,
    alignments: Annotated[bool, Option(help="End each entry with its word alignment.")] = False,
    threads: Threads = None,
) -> None:
    """Run one decoder: tokenised lines in, Moses's n-best format out."""
    from motet.documents.streaming import line_batches
    from motet.moses.lines import decode_lines
    from motet_models.arrays.parallel import core_count
    from motet_models.bundle import Bundle
    from motet_shared.strategy import Decoding

    bundle = Bundle.open(models / pair)
    decoding = Decoding(decoder, nbest, pop_limit, beam_threshold)
    batches = line_batches(sys.stdin.fileno())
    for entries in decode_lines(bundle, decoding, batches, threads or core_count(), alignments):
        sys.stdout.buffer.write(entries)
        sys.stdout.buffer.flush()
