"""The `normalize` stage."""

from collections.abc import Sequence

from motet_models.bundle import Bundle
from motet_shared.speech.contracts import Cleaned, Shortlist, SpeechOptions, Utterance


class Listener:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle

    def normalize(self, options: SpeechOptions, utterances: Sequence[Utterance]) -> list[Shortlist]:
        return [Shortlist((Cleaned(each.hypotheses[0].text),)) for each in utterances]
