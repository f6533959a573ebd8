"""The starter model: Chinese and English both ways, trained on first use."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from platformdirs import user_data_path

from motet_models.manifest import MANIFEST

PAIRS = ("zh-en", "en-zh")
_OPTIONS = {
    "segmentations": "characters",
    "class-lm": True,
    "rescorer-models": True,
    "neural-passes": 2,
    "fold-dev": True,
    "prune": True,
}
"""The options of the `default` preset that gain the most BLEU for their training time."""
_TURNS_IN_A_ROW, _TUNED_ONE_IN = 20, 6
"""Tuning takes runs of dialogue, since a lone turn shares its words with its neighbours."""


def starter_models(folder: Path | None = None, pairs: Sequence[str] = PAIRS) -> Path:
    """The folder of the starter model, after training whichever of the pairs it lacks."""
    folder = folder or user_data_path("motet") / "starter"
    if _missing(folder, pairs):
        folder.mkdir(parents=True, exist_ok=True)
        with _training_lock(folder):
            if missing := _missing(folder, pairs):
                _train(folder, missing)
    return folder


def starter_if_empty(folder: Path) -> Path:
    """Trains the starter into a folder that has no model, or finishes doing so."""
    unfinished = folder / ".starter-unfinished"
    present = {path.parent.name for path in folder.glob(f"[!.]*/{MANIFEST}")}
    if not present or (unfinished.exists() and present <= set(PAIRS)):
        folder.mkdir(parents=True, exist_ok=True)
        unfinished.touch()
        starter_models(folder)
        unfinished.unlink(missing_ok=True)
    return folder


def _training_lock(folder: Path) -> AbstractContextManager[object]:
    from filelock import FileLock, Timeout

    lock = FileLock(folder / ".training.lock")
    try:
        return lock.acquire(blocking=False)
    except Timeout:
        _say(f"Waiting for another process, which is training the starter model into {folder}.")
        return lock.acquire()


def _missing(folder: Path, pairs: Sequence[str]) -> list[str]:
    return [pair for pair in pairs if not (folder / pair / MANIFEST).exists()]


def _train(folder: Path, pairs: list[str]) -> None:
    from motet.corpus import phrasebook
    from motet.corpus.example import turned
    from motet.corpus.starter import STARTER_CREDIT, STARTER_RESOURCE, available_corpus
    from motet.training import AuxiliaryData, train
    from motet.training.progress import ConsoleProgress

    _say(f"Training the starter model into {folder}. This takes a few minutes, once.")
    if tatoeba := available_corpus(_say):
        _say(STARTER_CREDIT)
    else:
        _say(
            "Without Tatoeba, the starter learns from the phrasebook alone, and knows fewer words. "
            f"Once the network answers, delete {' and '.join(pairs)} in {folder} to train it again."
        )
    _say(phrasebook.CREDIT)
    licences = (STARTER_RESOURCE if tatoeba else {}) | phrasebook.RESOURCE
    for pair in pairs:
        _say(f"\n{pair}")
        turns = phrasebook.read_phrasebook(pair, phrasebook.DIALOGUES)
        dev = [turn for at, turn in enumerate(turns) if at // _TURNS_IN_A_ROW % _TUNED_ONE_IN == 0]
        held = {*dev}
        train(
            [each for each in phrasebook.read_phrasebook(pair) if each not in held],
            pair,
            folder,
            further_corpora=[tatoeba if pair == "zh-en" else turned(tatoeba)] if tatoeba else [],
            dev=dev,
            preset="quick",
            options=_OPTIONS,
            extras=AuxiliaryData(licences=licences),
            progress=ConsoleProgress(),
        )


def _say(message: str) -> None:
    print(message, file=sys.stderr)  # standard output may be carrying translations
