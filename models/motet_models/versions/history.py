"""A model's `history.json`: what was done with each version, and how each scored."""

from datetime import UTC, datetime
from typing import Literal

from msgspec import Struct, field

FORMAT = 1
HISTORY = "history.json"

Action = Literal["published", "kept", "promoted", "rolled back to", "deleted"]
"""A version that is `published` becomes the current one. One that is `kept` does not."""


class Event(Struct, frozen=True, omit_defaults=True):
    time: datetime
    action: Action
    version: str
    note: str = ""

    @property
    def is_switch(self) -> bool:
        """Whether it made its version the current one."""
        return self.action not in ("kept", "deleted")


class History(Struct):
    format: int = FORMAT
    events: list[Event] = field(default_factory=list)
    scores: dict[str, dict[str, float]] = field(default_factory=dict)
    """By version, and then by what was measured, such as `dev BLEU`."""

    def record(
        self, action: Action, version: str, note: str = "", timestamp: float | None = None
    ) -> None:
        time = datetime.now(UTC) if timestamp is None else datetime.fromtimestamp(timestamp, UTC)
        self.events.append(Event(time.replace(microsecond=0), action, version, note))

    @property
    def switches(self) -> list[Event]:
        return [event for event in self.events if event.is_switch]

    @property
    def lineage(self) -> list[str]:
        """The versions that were current and were not rolled back, oldest first."""
        lineage: list[str] = []
        for event in self.switches:
            if event.action == "rolled back to" and event.version in lineage:
                while lineage[-1] != event.version:
                    lineage.pop()
            else:
                lineage.append(event.version)
        return lineage
