"""What travels between the gateway and the services: MessagePack, with arrays as bytes."""

from functools import cache
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np

from motet_shared.cards import ModelCard, ModelId
from motet_shared.stages import Item, Options, Stage

FORMAT = 2
"""Part of every service's routes and every cache key, so releases that differ never mix."""

MEDIA_TYPE = "application/vnd.msgpack"
INVENTORY_PATH = f"/v{FORMAT}/inventory"

IN_USE_HEADER = "motet-models"
"""As it polls a service, a gateway names the versions that it uses, so that they are loaded."""

MAX_KEPT_VERSIONS = 8
"""How many versions that are not current a process loads, besides one for each model's rollout."""

KEEP_ALIVE_SECONDS = 75
"""Clients must give up an idle connection sooner, or they would send on one that is closing."""

Message = TypeVar("Message")


class Inventory(msgspec.Struct, frozen=True):
    """The models that one service process holds. A decoder's cards list only its own systems."""

    service: str
    cards: tuple[ModelCard, ...]
    current: tuple[ModelId, ...]
    """For each model, the version to use. The others are held for requests still on them."""
    refusals: dict[str, str] = {}
    """For each version that was asked for and could not be loaded, the reason."""


class Call(msgspec.Struct, Generic[Options, Item], frozen=True):
    model: ModelId
    options: Options
    items: list[Item]


def stage_path(stage: Stage[Any, Any, Any]) -> str:
    return f"/v{FORMAT}/{stage.name}"


def decode(content: bytes, kind: type[Message]) -> Message:
    """Raises msgspec.DecodeError unless the content is a `kind`."""
    message: Message = _decoder(kind).decode(content)  # type: ignore[arg-type]
    return message


def decode_call(content: bytes, stage: Stage[Options, Item, Any]) -> Call[Options, Item]:
    return decode(content, Call[stage.options, stage.item])  # type: ignore[name-defined]


def _pack_array(array: np.ndarray[Any, Any]) -> tuple[str, tuple[int, ...], bytes]:
    return array.dtype.str, array.shape, array.tobytes()


def _unpack_array(_kind: type, packed: Any) -> np.ndarray[Any, Any]:
    dtype, shape, content = packed
    # Writable, like an array made in process: a read-only one would compile kernels again.
    return np.frombuffer(bytearray(content), dtype).reshape(shape)


encode = msgspec.msgpack.Encoder(enc_hook=_pack_array).encode


@cache
def _decoder(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind, dec_hook=_unpack_array)
