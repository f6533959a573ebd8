"""The folder of models, as the admin routes see it.

The gateway's package cannot read models, so whoever starts a gateway hands it the folder.
"""

from typing import Protocol

from pydantic import BaseModel, Field


class Version(BaseModel):
    version: str
    added: float | None = Field(default=None, description="In seconds since 1970.")
    scores: dict[str, float] = {}
    note: str = ""


class StoredModel(BaseModel):
    name: str
    pair: str
    is_default: bool
    current: str
    previous: str | None = Field(default=None, description="The version that a rollback goes to.")
    versions: list[Version] = Field(description="Newest first.")


class FolderOfModels(Protocol):
    """Its methods wait for the disk."""

    def is_writable(self) -> bool: ...

    def read(self) -> list[StoredModel]: ...

    def promote(self, name: str, version: str) -> None: ...

    def roll_back(self, name: str) -> None: ...

    def make_default(self, name: str) -> None: ...
