"""The characters that each key has had translated through DeepL's routes this month."""

import time
from collections import Counter

from motet_gateway.store import Store
from motet_gateway.store.owners import Owner

FLUSH_SECONDS = 1.0
_COUNTER_SECONDS = 32 * 24 * 60 * 60


class Usage:
    """Counts in memory and adds to the store in the background, so no translation waits for it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._pending: Counter[Owner] = Counter()

    def add(self, owner: Owner, characters: int) -> None:
        self._pending[owner] += characters

    async def total(self, owner: Owner) -> int:
        """Adds what is pending for a key to the store, and gives its total."""
        characters = self._pending.pop(owner, 0)
        name = f"usage/{time.strftime('%Y-%m', time.gmtime())}/{owner.usage}"
        try:
            return (await self._store.count(name, characters, _COUNTER_SECONDS)).total
        except Exception:
            self.add(owner, characters)
            raise

    async def flush(self) -> None:
        for owner in list(self._pending):
            await self.total(owner)
