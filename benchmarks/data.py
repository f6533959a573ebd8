"""A data folder that anyone can get."""

from pathlib import Path

from motet.corpus import starter_corpus
from motet.training.selection import hold_out

_DEV_PAIRS, _TEST_PAIRS = 1500, 2000


def write_starter_split(folder: Path) -> Path:
    """Chinese and English. No Chinese sentence is in two of the files."""
    rest, test = hold_out([starter_corpus()], _TEST_PAIRS, seed=0)
    [train], dev = hold_out(rest, _DEV_PAIRS, seed=0)
    folder.mkdir(parents=True, exist_ok=True)
    for name, examples in (("train", train), ("dev", dev), ("test", test)):
        lines = (f"{source}\t{references[0]}\n" for source, references in examples)
        (folder / f"{name}.tsv").write_text("".join(lines), "utf-8")
    return folder
