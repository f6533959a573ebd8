"""Motet's phrasebook: model-written Chinese-English travel talk, in a file for each topic."""

from importlib.resources import files
from pathlib import Path

from motet.corpus.example import Example, turned
from motet.corpus.lines import decode_lines
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair

NAME = "phrasebook"
CREDIT = "Motet's phrasebook is model-written: no person has checked its translations"
RESOURCE = {"Motet phrasebook": "Apache-2.0; model-written"}
DIALOGUES = ("conversations.tsv", "service-dialogues.tsv")
"""The files whose lines are the consecutive turns of whole dialogues."""


def is_phrasebook(spec: str) -> bool:
    """Whether a corpus's name means the phrasebook. A user's file of that name comes first."""
    return spec == NAME and not Path(spec).is_file()


def read_phrasebook(pair: str, endings: tuple[str, ...] = (".tsv",)) -> list[Example]:
    """The pairs of the files whose names end so: by default, all."""
    languages = parse_pair(pair)
    if {*languages} != {"zh", "en"}:
        raise InputError(
            f"the phrasebook is for zh-en and en-zh, not {pair}: give a file of your own pairs"
        )
    topics = (file for file in files(__name__).iterdir() if file.name.endswith(endings))
    rows = (
        line.split("\t")
        for topic in sorted(topics, key=lambda file: file.name)
        for line in decode_lines(topic.read_bytes(), topic.name)
    )
    examples = [Example(chinese, (english,)) for chinese, english in rows]
    return examples if languages[0] == "zh" else turned(examples)
