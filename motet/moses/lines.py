"""Tokenised lines in, and Moses's n-best format out."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

from motet.moses.entries import entries
from motet.moses.escaping import ESCAPED_PART, escape, unescape
from motet_models.bundle import Bundle
from motet_services.decoder.service import Decoder
from motet_shared.sentence import Sentence
from motet_shared.strategy import Decoding

_SENTENCES_PER_CALL = 4, 128
_CALLS_FOR_A_THREAD = 16
"""Each call has overhead, but with too few calls the threads would not finish together."""
_KEPT_SPELLINGS = 1 << 16


def decode_lines(
    bundle: Bundle,
    decoding: Decoding,
    batches: Iterable[list[str]],
    threads: int,
    alignments: bool = False,
) -> Iterator[bytes]:
    """The entries for a few lines at a time, in order and in UTF-8."""
    decoder, is_escaped, done = Decoder(bundle), ESCAPED_PART in bundle, 0
    decoder.decode(decoding, [])  # a bad system or limit is reported before any input is read

    @lru_cache(_KEPT_SPELLINGS)
    def spell(word: str) -> bytes:
        return (escape(word) if is_escaped else word.replace("|", escape("|"))).encode()

    def decode(first_line: int, lines: list[str]) -> bytes:
        texts = map(unescape, lines) if is_escaped else lines
        sentences = [Sentence(tuple(text.split()), text=text) for text in texts]
        return entries(first_line, decoder.decode(decoding, sentences), spell, alignments)

    with ThreadPoolExecutor(threads) as pool:
        for lines in batches:
            size = sorted((*_SENTENCES_PER_CALL, len(lines) // (_CALLS_FOR_A_THREAD * threads)))[1]
            starts = range(0, len(lines), size)
            calls = (lines[at : at + size] for at in starts)
            yield from pool.map(decode, (done + at for at in starts), calls)
            done += len(lines)
