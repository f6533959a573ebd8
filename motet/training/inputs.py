"""Everything that a model learns from."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from motet.corpus import Example
from motet.corpus.licences import stated_licences
from motet.speech.dev import SpokenExample
from motet.training.gold_links import GoldPair
from motet_models.manifest import FORMAT
from motet_shared.errors import InputError

_STAGES_REVISION = 6
"""Goes up when a stage's work changes, so that no run resumes from another release's."""


@dataclass(frozen=True)
class AuxiliaryData:
    """What a user may give beside parallel text."""

    target_text: Sequence[str] = ()
    """Sentences in the target language, for a further language model."""
    dictionary: Sequence[Example] = ()
    gold_links: Sequence[GoldPair] = ()
    speech_dev: Sequence[SpokenExample] | None = None
    licences: Mapping[str, str] = field(default_factory=dict)
    """Each outside resource by name, with its licence, for the manifest."""


@dataclass(frozen=True)
class TrainingInputs:
    corpora: Sequence[Sequence[Example]]
    dev: Sequence[Example]
    trees: Mapping[str, Path]
    extras: AuxiliaryData
    held: Sequence[Sequence[Example]] = ()
    """For each corpus, the pairs that join it once the weights are tuned."""

    def fingerprint(self, *settings: object) -> str:
        """A hash that is equal for runs that would give the same model."""
        content = FORMAT, _STAGES_REVISION, self, settings
        return hashlib.sha256(msgspec.msgpack.encode(content, enc_hook=_file_digest)).hexdigest()


def parse_licences(
    files: Sequence[str], statements: Iterable[str], corpora: Sequence[str] = ()
) -> dict[str, str]:
    """Each file's name with its licence, from beside it or from a statement FILE=LICENCE.

    A corpus with neither is taken for the user's own text, and left out.
    """
    licences = {Path(file).name: "not stated" for file in files}
    for spec in (*files, *corpora):
        licences |= stated_licences(spec)
    names = {Path(file).name for spec in (*files, *corpora) for file in (spec, *spec.split(","))}
    for statement in statements:
        file, _, licence = statement.partition("=")
        if Path(file).name not in names or not licence:
            raise InputError(
                f"--licence {statement} is not FILE=LICENCE for a file given as --corpus, "
                "--target-text, --dictionary or --gold-links"
            )
        licences[Path(file).name] = licence
    return licences


def _file_digest(file: Path) -> bytes:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").digest()
