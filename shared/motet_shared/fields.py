"""Pydantic's field settings for plain dataclasses, without the cost of importing pydantic.

A type that the public API shares with the internal wire, the store or the Python API is a
dataclass, which both pydantic and msgspec can read and write.
"""

from typing import Annotated, Any

FORBID_EXTRA = {"extra": "forbid"}
"""As a dataclass's `__pydantic_config__`, it makes the API refuse unknown fields."""


class LazyField:
    """In `Annotated`, it stands for `pydantic.Field` with the same arguments."""

    def __init__(self, **arguments: Any) -> None:
        self._arguments = arguments

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import Field

        return handler.generate_schema(Annotated[source, Field(**self._arguments)])
