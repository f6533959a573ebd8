"""Logs as one JSON object a line, on standard error, without users' text or keys."""

import logging
import traceback
from datetime import UTC, datetime
from typing import Any

import msgspec

from motet_shared.serving.context import CURRENT


class JsonFormatter(logging.Formatter):
    """Adds the current request's id, and whatever a record has in `extra={"fields": …}`."""

    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "service": self._service,
            "process": record.process,
            "message": _message(record),
            **getattr(record, "fields", {}),
        }
        if ids := CURRENT.get().ids:
            entry["request_id"] = ",".join(ids)
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's own message often quotes the input that caused it.
            entry["error"] = type(error).__name__
            entry["traceback"] = [
                f"{frame.filename}:{frame.lineno} in {frame.name}"
                for frame in traceback.extract_tb(error.__traceback__)
            ]
        return msgspec.json.encode(entry).decode()


def _message(record: logging.LogRecord) -> str:
    """A library's arguments and details may be a client's bytes, so only its wording is kept."""
    if record.name.partition(".")[0] == "motet":
        return record.getMessage()
    return str(record.msg).partition("\n")[0]


def log_as_json(service: str, level: str) -> None:
    """`level` is for Motet's own records. Libraries report only warnings and worse."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(service))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("motet").setLevel(level.upper())
    logging.captureWarnings(True)
