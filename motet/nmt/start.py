"""What the training loop needs of a model, wherever that starts from."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from motet.nmt.loop import TrainingJob
from motet_models.nmt.settings import NmtSettings
from motet_shared.text.parallel import MaskedPair
from motet_shared.text.spans import MASK


class TextPair(NamedTuple):
    source: str
    target: str
    chance: float = 1.0
    """The probability that a pass takes it."""


class Start(Protocol):
    def job(self, seconds: float, seed: int) -> TrainingJob: ...

    def export(self, folder: Path) -> NmtSettings:
        """Writes the model, as the job has left it, in the form that `NmtModel` reads."""


def unmasked(pair: MaskedPair, wordings: Sequence[str]) -> TextPair:
    """The pair with a wording for each span."""
    in_source, in_target = iter(wordings), (wordings[index] for index in pair.order)
    return TextPair(
        re.sub(MASK, lambda _: next(in_source), pair.source),
        re.sub(MASK, lambda _: next(in_target), pair.target),
    )
