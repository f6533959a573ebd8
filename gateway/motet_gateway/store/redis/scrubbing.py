"""Has Redis rewrite its append-only file, which holds every value that was ever written."""

import logging
import time
from dataclasses import dataclass
from typing import Any

from redis import ResponseError

DELAY_SECONDS = 10.0
_BYTES_A_SECOND = 1 << 20
"""A large store waits longer, so that rewrites never write more than this on average."""
_SIGNS_OF_CHANGE = ("rdb_changes_since_last_save", "rdb_last_save_time", "expired_keys")

log = logging.getLogger("motet.gateway")


@dataclass
class _Pending:
    """A change that no rewrite has followed yet."""

    changes: tuple[int, ...]
    rewrites: int | None
    since: float


class Scrubber:
    """Any change counts, since a value can also be replaced or expire. An idle store is left alone.

    Gateways need not agree on who asks: each sees when another's rewrite has done its work.
    """

    def __init__(self) -> None:
        self._scrubbed: dict[str, tuple[int, ...]] = {}
        self._pending: dict[str, _Pending] = {}
        self._has_warned = False

    async def scrub(self, redis: Any) -> None:
        try:
            if self._is_due(info := await redis.info()):
                await redis.bgrewriteaof()
                if "aof_rewrites" not in info:  # before Redis 7
                    self._settle(info["run_id"])
        except ResponseError as error:
            if "in progress" not in str(error) and not self._has_warned:
                self._has_warned = True
                log.warning(
                    "deleted text stays in the store's append-only file: "
                    "allow INFO and BGREWRITEAOF in its Redis"
                )

    def _is_due(self, info: dict[str, Any]) -> bool:
        if not info.get("aof_enabled") or info["aof_rewrite_in_progress"]:
            return False
        server, rewrites = info["run_id"], info.get("aof_rewrites")
        changes = tuple(info[name] for name in _SIGNS_OF_CHANGE)
        if (pending := self._pending.get(server)) and pending.rewrites != rewrites:
            if info["aof_last_bgrewrite_status"] == "ok":
                self._settle(server)
            else:
                del self._pending[server]
        if changes == self._scrubbed.get(server):
            return False
        pending = self._pending.setdefault(server, _Pending(changes, rewrites, time.monotonic()))
        delay = max(DELAY_SECONDS, info["aof_base_size"] / _BYTES_A_SECOND)
        return bool(time.monotonic() - pending.since >= delay)

    def _settle(self, server: str) -> None:
        self._scrubbed[server] = self._pending.pop(server).changes
