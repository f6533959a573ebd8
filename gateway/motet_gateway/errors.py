"""Errors that have an HTTP status of their own."""

from collections.abc import Mapping

from motet_shared.errors import MotetError


class HttpError(MotetError):
    """A request that is well formed, but is not allowed or names something that is not there."""

    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.headers = headers
