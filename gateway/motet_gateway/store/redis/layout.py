"""The store's keys in Redis."""

from typing import Any

FORMAT_KEY = "motet:store:format"
TABLE = "motet:store:table:"
COUNTER = "motet:store:counter:"
JOURNAL = "motet:store:journal"
"""A list of the writes since a backup began. It exists only while one runs."""
STAGING = "motet:store:staging:"
"""Where a restore builds the new keys."""


async def scan(redis: Any, prefix: str) -> list[str]:
    """What follows a prefix in each key that has it."""
    keys = redis.scan_iter(prefix + "*", count=1000)
    return sorted({key.decode().removeprefix(prefix) async for key in keys})
