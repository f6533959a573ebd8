"""A whole text system in one file: a rule-based engine for the sentences of tests/corpus.py.

It writes cities in capitals, which no truecaser would, and wrongly prefers its translations cut
short, which tuning has to put right.
"""

import re
import tempfile
from pathlib import Path

from motet_models.systems.text import TextSystem
from motet_shared.cards import SystemCard
from motet_shared.nbest import ScoredText
from tests.corpus import SLOTS, STOCK_TURNS, TEMPLATES


class Templates(TextSystem):
    CARD = SystemCard(takes="text", scores=True)

    @classmethod
    def train(cls, draft, name, data, limits):
        super().train(draft, name, data, limits)
        entries = [
            f"{chinese}\t{english.upper() if slot == 'city' else english}\n"
            for slot, words in SLOTS.items()
            for chinese, english in words
        ]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "words.tsv").write_text("".join(entries), "utf-8")
            draft.save(f"systems/{name}/engine", Path(folder))

    def __init__(self, bundle, name):
        super().__init__(bundle, name)
        file = bundle.load(f"systems/{name}/engine", Path) / "words.tsv"
        self._words = dict(line.split("\t") for line in file.read_text("utf-8").splitlines())

    def translate(self, texts):
        return [
            [ScoredText(text.rsplit(" ", 2)[0], -0.9), ScoredText(text, -1.0)]
            for text in map(self._translation, texts)
        ]

    def score(self, items):
        """Counts the words that each hypothesis shares with this engine's own translation."""
        scored = []
        for sentence, nbest in items:
            own = set(re.findall(r"\w+", self._translation(sentence.text).lower()))
            counts = [[len(own & {*nbest.hypothesis(rank)})] for rank in range(len(nbest))]
            scored.append(nbest.with_features(["shared-words"], counts))
        return scored

    def _translation(self, text):
        slot = f"(?P<\\1>{'|'.join(self._words)}|[ -~]+)"
        for chinese, english in (*STOCK_TURNS, *TEMPLATES):
            if match := re.fullmatch(re.sub(r"{(\w+)}", slot, chinese), text):
                fillers = {name: self._words.get(w, w) for name, w in match.groupdict().items()}
                english = english.format_map(fillers)
                return english[0].upper() + english[1:]
        return text


SYSTEM = Templates
