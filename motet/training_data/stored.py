"""How a model stores its sentence pairs, and the dev set that it was tuned on."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Self

from msgspec import Struct

from motet.corpus import Example
from motet.training_data.recovery import recover_pairs
from motet_models.bundle import Bundle, Draft, Part
from motet_models.rescore.neighbours import NEIGHBOURS
from motet_shared.errors import ModelError
from motet_shared.languages import language, parse_pair
from motet_shared.symbols import is_placeholder
from motet_shared.text.spacing import detokenise

TRAINING_DATA = "training-data"
"""The folder of all the parts that hold the user's text as it was given."""
FORMAT = 1
_FORMAT, _PAIRS, _DEV = (f"{TRAINING_DATA}/{name}" for name in ("format", "pairs", "dev"))


class StoredPair(Struct, frozen=True, array_like=True, gc=False):
    source: str
    target: str
    source_tokens: str
    """In their own case, and joined by spaces."""
    target_tokens: str

    @property
    def example(self) -> Example:
        return Example(self.source, (self.target,))

    @property
    def has_placeholder(self) -> bool:
        return any(map(is_placeholder, self.source_tokens.split()))


class StoredPairs(Struct, frozen=True):
    """Every pair that a model has learnt."""

    corpora: list[list[StoredPair]]
    held: list[list[StoredPair]]
    """For each corpus, the pairs that joined it after tuning."""
    is_recovered: bool = False
    """If so, there is one corpus, and its texts are its tokens put together again."""

    @classmethod
    def of(cls, model: Bundle) -> Self | None:
        """None for a model that was imported."""
        if stored := load_stored(model, _PAIRS, cls):
            return stored
        if NEIGHBOURS not in model:
            return None
        read, write = (partial(detokenise, language(code)) for code in parse_pair(model.card.pair))
        pairs = [
            StoredPair(read(source), write(target), " ".join(source), " ".join(target))
            for source, target in recover_pairs(model)
        ]
        return cls([pairs], [[]], is_recovered=True)

    @property
    def everything(self) -> list[StoredPair]:
        return [*chain(*self.corpora, *self.held)]

    def save(self, draft: Draft) -> None:
        draft.save(_FORMAT, FORMAT)
        draft.save(_PAIRS, self)


class StoredDev(Struct, frozen=True):
    examples: list[Example] = []
    translations: dict[str, str] = {}
    """By source, what `best` made of some of them before the model learnt them."""

    @classmethod
    def of(cls, model: Bundle) -> Self:
        return load_stored(model, _DEV, cls) or cls()

    def save(self, draft: Draft) -> None:
        draft.save(_DEV, self)


def load_stored(model: Bundle, part: str, kind: type[Part]) -> Part | None:
    if part not in model:
        return None
    if (found := model.load(_FORMAT, int)) > FORMAT:
        raise ModelError(
            f"the model {model.card.name} stores its text in format {found}, and this Motet reads "
            f"up to {FORMAT}: upgrade Motet"
        )
    return model.load(part, kind)


def sample(examples: Iterable[Example], size: int) -> Sequence[Example]:
    """Distinct sources, chosen by their hashes, so that sets that overlap give samples that do."""
    distinct = {example.source: example for example in examples}
    ranked = sorted(distinct, key=lambda source: hashlib.sha256(source.encode()).digest())
    return [distinct[source] for source in ranked[:size]]
