"""Parses Motet's own tokens with spaCy, which is optional."""

import threading
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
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
            documents = (Doc(pipeline.vocab, _readable(language, tokens)) for tokens in sentences)
            return [_tree(parsed) for parsed in pipeline.pipe(documents, batch_size=_BATCH_SIZE)]


@cache
def _pipeline(language: str) -> Any:
    import spacy

    return spacy.load(pipeline_name(language), exclude=_UNUSED_PARTS)


def _readable(language: str, tokens: Sequence[str]) -> list[str]:
    """The tokens in forms that the parser has seen: a placeholder becomes a number or a name."""
    words = [
        ("12" if token[1:-1] in QUANTITY_KINDS else "Tom") if is_placeholder(token) else token
        for token in tokens
    ]
    return _in_penn_style(words) if language == "en" else words


def _in_penn_style(tokens: Sequence[str]) -> list[str]:
    """`i don 't` becomes `I do n't`, or the parser would read a name and its possessive."""
    words = ["I" if token == "i" else token for token in tokens]
    for place, (verb, clitic) in enumerate(pairwise(tokens)):
        if clitic == "'t" and len(verb) > 1 and verb.endswith("n"):
            words[place : place + 2] = verb[:-1], "n't"
    return words


def _tree(document: Any) -> Tree:
    return Tree(
        tuple(token.head.i for token in document),
        tuple(token.tag_ or token.pos_ for token in document),
        tuple(token.dep_ for token in document),
    )
