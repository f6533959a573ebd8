"""Parses Motet's own tokens with spaCy, which is optional."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

from msgspec.structs import replace

from motet_shared.numerals.finder import QUANTITY_KINDS
from motet_shared.sentence import Sentence, Tree
from motet_shared.symbols import is_placeholder
from motet_shared.syntax import pipeline_name

_UNUSED_PARTS = ["tokenizer", "ner", "lemmatizer", "attribute_ruler", "senter"]
_BATCH_SIZE = 128
_PARSING = threading.Lock()  # a spaCy pipeline adds to its vocabulary as it runs


@cache
def has_parser(language: str) -> bool:
    return all(map(find_spec, ("spacy", pipeline_name(language))))


def with_trees(language: str, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The sentences with their trees, or unchanged if there is no parser."""
    if not has_parser(language):
        return list(sentences)
    trees = parse(language, (sentence.tokens for sentence in sentences))
    return [replace(each, tree=tree) for each, tree in zip(sentences, trees, strict=True)]


def parse(language: str, sentences: Iterable[Sequence[str]]) -> list[Tree]:
    from spacy.tokens import Doc

    with _PARSING:
        pipeline = _pipeline(language)
        # The zone frees the strings that users' text would otherwise leave behind for good.
        with pipeline.memory_zone():
            documents = (Doc(pipeline.vocab, [*_readable(tokens)]) for tokens in sentences)
            return [_tree(parsed) for parsed in pipeline.pipe(documents, batch_size=_BATCH_SIZE)]


@cache
def _pipeline(language: str) -> Any:
    import spacy

    return spacy.load(pipeline_name(language), exclude=_UNUSED_PARTS)


def _readable(tokens: Sequence[str]) -> Iterator[str]:
    """A number or a name in place of each placeholder, which the parser has never seen."""
    for token in tokens:
        if is_placeholder(token):
            yield "12" if token[1:-1] in QUANTITY_KINDS else "Tom"
        else:
            yield token


def _tree(document: Any) -> Tree:
    return Tree(
        tuple(token.head.i for token in document),
        tuple(token.tag_ or token.pos_ for token in document),
        tuple(token.dep_ for token in document),
    )
