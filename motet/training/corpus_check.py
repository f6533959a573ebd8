"""Describes what training would make of a corpus."""

from collections.abc import Iterator
from functools import partial

from motet.corpus.columns import SKIPPED
from motet.corpus.guessing import guess_pair
from motet.corpus.omissions import Omissions
from motet.corpus.reader import Corpus, inspect_corpus
from motet.training.selection import PairFilter
from motet_models.arrays.parallel import map_in_processes
from motet_shared.languages import language, parse_pair
from motet_shared.text.parallel import tokenise_pairs

_CHUNK_SIZE = 4000
_MOST_LABELS = 20
_WIDTH = 160


def check_corpus(spec: str, pair: str | None, columns: str | None, encoding: str) -> Iterator[str]:
    """The lines of the report. Its two counts are the ones that training prints."""
    if not pair:
        pair = guess_pair(spec, columns, encoding)
        yield f"The pair seems to be {pair}. If it is not, give --pair."
    corpus = inspect_corpus(spec, pair, columns, encoding)
    yield corpus.summary()
    yield from _languages(corpus)
    examples = corpus.examples
    places = dict.fromkeys((0, len(examples) // 2, len(examples) - 1))
    yield "  samples:"
    for source, references in (examples[at] for at in places):
        yield _sample(" | ".join((source, *references)))
    yield from _reasons(corpus.left_out)

    pair_filter = PairFilter(minimum=0)
    [usable] = pair_filter.corpora([examples])
    pairs = [(example.source, text) for example in usable for text in example.references]
    tokenise = partial(tokenise_pairs, "-".join(parse_pair(pair)))
    tokenised = list(map_in_processes(tokenise, pairs, _CHUNK_SIZE))
    pair_filter.tokenised((each[0] for each in tokenised), (each[1] for each in tokenised))
    yield f"training would use {pair_filter.summary()}"
    yield from _reasons(pair_filter.dropped)


def _languages(corpus: Corpus) -> Iterator[str]:
    for code in dict.fromkeys(corpus.languages.values()):
        labels = [label for label, each in corpus.languages.items() if each == code]
        name = "not read" if code == SKIPPED else language(code).name
        yield f"  {name}: {_printable(', '.join(labels[:_MOST_LABELS]))}"


def _reasons(omissions: Omissions) -> Iterator[str]:
    for reason, count in omissions.counts.most_common():
        yield f"  {count:,} {reason}:"
        yield from map(_sample, omissions.samples[reason])


def _sample(text: str) -> str:
    return f"    {_printable(text[:_WIDTH])}{'…' if text[_WIDTH:] else ''}"


def _printable(text: str) -> str:
    """A file's control characters must not reach the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
