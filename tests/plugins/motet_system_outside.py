"""A text system that must get no text unless a strategy names it. It logs what it gets."""

import os
from pathlib import Path

from motet_models.systems.text import TextSystem
from motet_shared.cards import SystemCard
from motet_shared.nbest import ScoredText


class Outside(TextSystem):
    CARD = SystemCard(takes="text", tunable=False, allows_fallback=False)

    def translate(self, texts):
        with Path(os.environ["OUTSIDE_LOG"]).open("a", encoding="utf-8") as log:
            log.writelines(f"{text}\n" for text in texts)
        return [[ScoredText("From outside.")] for _ in texts]


SYSTEM = Outside
