"""Tokenised lines in, and Moses's n-best format out."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from motet.moses.escaping import ESCAPED_PART, escape, escape_separators, unescape
from motet_models.bundle import Bundle
from motet_services.decoder.service import Decoder
from motet_shared.nbest import UNLINKED, NBest
from motet_shared.sentence import Sentence
from motet_shared.strategy import Decoding

_SENTENCES_PER_CALL = 32


def decode_lines(
    bundle: Bundle,
    decoding: Decoding,
    batches: Iterable[list[str]],
    threads: int,
    alignments: bool = False,
) -> Iterator[str]:
    """The entries for each line, in order."""
    decoder, is_escaped, numbers = Decoder(bundle), ESCAPED_PART in bundle, count()
    spell = escape if is_escaped else escape_separators
    decoder.decode(decoding, [])  # a bad system or limit is reported before any input is read

    def decode(lines: list[str]) -> list[NBest]:
        texts = map(unescape, lines) if is_escaped else lines
        return decoder.decode(decoding, [Sentence(tuple(text.split())) for text in texts])

    with ThreadPoolExecutor(threads) as pool:
        for lines in batches:
            calls = (
                lines[at : at + _SENTENCES_PER_CALL]
                for at in range(0, len(lines), _SENTENCES_PER_CALL)
            )
            for lists in pool.map(decode, calls):
                yield "".join(
                    _entries(next(numbers), nbest, [*map(spell, nbest.words)], alignments)
                    for nbest in lists
                )


def _entries(number: int, nbest: NBest, words: list[str], alignments: bool) -> str:
    features = " ".join(f"{name}= %.6g" for name in nbest.names)
    entry = f"{number} ||| %s ||| {features} ||| %.4f%s\n"
    tokens, offsets = [words[token] for token in nbest.tokens.tolist()], nbest.offsets.tolist()
    rows = zip(nbest.features.tolist(), nbest.scores.tolist(), strict=True)
    return "".join(
        entry
        % (
            " ".join(tokens[offsets[rank] : offsets[rank + 1]]),
            *values,
            score,
            _points(nbest.alignment(rank)) if alignments else "",
        )
        for rank, (values, score) in enumerate(rows)
    )


def _points(links: list[int]) -> str:
    points = (f"{source}-{target}" for target, source in enumerate(links) if source != UNLINKED)
    return f" ||| {' '.join(points)}"
