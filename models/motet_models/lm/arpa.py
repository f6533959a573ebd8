"""The ARPA text format of back-off n-gram models, which holds base-10 logarithms."""

import gzip
import math
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from io import BufferedReader
from itertools import islice, takewhile
from pathlib import Path

import numpy as np

from motet_models.arrays.types import Floats, frozen
from motet_models.arrays.vocabulary import RESERVED, Vocabulary
from motet_models.lm.model import Ngrams
from motet_shared.errors import InputError

_LOG_TEN = math.log(10)
_UNLISTED = -100.0  # what KenLM gives <unk> in a file that lacks it

Fields = list[bytes]


def read_arpa(path: Path) -> tuple[Vocabulary, list[Ngrams]]:
    """The words and the n-grams of each order. A name that ends in .gz means gzip."""
    try:
        with BufferedReader(gzip.open(path)) if path.suffix == ".gz" else path.open("rb") as file:
            return _parse(filter(None, map(bytes.split, file)))
    except KeyError as error:
        cause = f"{error.args[0].decode(errors='replace')!r} is in an n-gram but is no unigram"
    except (OSError, EOFError, ValueError, zlib.error) as error:
        cause = str(error)
    raise InputError(f"cannot read {path}: {cause}. Give a whole language model in ARPA format")


def write_arpa(path: Path, vocabulary: Vocabulary, orders: Sequence[Ngrams]) -> None:
    spellings = np.array(vocabulary.words, object)
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "wt", encoding="utf-8", newline="\n") as file:
        file.write("\\data\\\n")
        for order, ngrams in enumerate(orders, 1):
            file.write(f"ngram {order}={len(ngrams.words)}\n")
        for order, ngrams in enumerate(orders, 1):
            file.write(f"\n\\{order}-grams:\n")
            columns = [_base_ten(ngrams.logprobs), map(" ".join, spellings[ngrams.words])]
            if order < len(orders):
                columns.append(_base_ten(ngrams.backoffs))
            file.writelines("\t".join(row) + "\n" for row in zip(*columns, strict=True))
        file.write("\n\\end\\\n")


def _base_ten(logarithms: Floats) -> Iterator[str]:
    return (f"{value / _LOG_TEN:.7g}" for value in logarithms.tolist())


def _parse(lines: Iterator[Fields]) -> tuple[Vocabulary, list[Ngrams]]:
    header = takewhile(lambda fields: fields != [b"\\1-grams:"], lines)
    counts = [int(b"".join(line).partition(b"=")[2]) for line in header if line[0] == b"ngram"]
    if not counts:
        raise ValueError("it has no header of n-gram counts")

    listed = {_word(fields): fields for fields in islice(lines, counts[0])}
    vocabulary = Vocabulary(word.decode() for word in listed)
    for word in map(str.encode, RESERVED):
        listed.setdefault(word, [b"%f" % _UNLISTED, word])
    ids = {word.encode(): index for index, word in enumerate(vocabulary.words)}
    orders = [_read_order((listed[word] for word in ids), 1, ids)]

    for order, count in enumerate(counts[1:], 2):
        _expect(lines, f"\\{order}-grams:")
        orders.append(_read_order(islice(lines, count), order, ids))
    _expect(lines, "\\end\\")
    return vocabulary, orders


def _word(unigram: Fields) -> bytes:
    if len(unigram) < 2:
        raise ValueError("it has fewer 1-grams than its header says")
    return unigram[1]


def _expect(lines: Iterator[Fields], heading: str) -> None:
    if next(lines, None) != [heading.encode()]:
        raise ValueError(f"{heading} is not where the header's counts put it")


def _read_order(lines: Iterable[Fields], order: int, ids: dict[bytes, int]) -> Ngrams:
    words, logprobs, backoffs = array("i"), array("d"), array("d")
    id_of = ids.__getitem__
    for fields in lines:
        if len(fields) <= order:
            raise ValueError(f"it has fewer whole {order}-grams than its header says")
        logprobs.append(float(fields[0]))
        words.extend(map(id_of, fields[1 : order + 1]))
        backoffs.append(float(fields[-1]) if len(fields) > order + 1 else 0.0)
    natural = (np.multiply(values, _LOG_TEN).astype(np.float32) for values in (logprobs, backoffs))
    return frozen(Ngrams(np.array(words, np.int32).reshape(-1, order), *natural))
