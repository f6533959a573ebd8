"""A translation memory for Python programs and the command line."""

import re
import tempfile
import time
from collections.abc import Callable, Coroutine, Iterable, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, cast, get_args

from motet_gateway.memories.files import FileFormat, file_text
from motet_gateway.memories.library import (
    BATCH_PAIRS,
    MemoryLibrary,
    MemoryPair,
    OpenMemory,
    direction_of,
)
from motet_gateway.memories.pairs import check_pairs, encode_pairs
from motet_gateway.store.memories import MemoryId
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair

Result = TypeVar("Result")
Wait = Callable[[Coroutine[Any, Any, Any]], Any]

_CHUNK_PAIRS = 2000


class Memory:
    """A memory in a store, which servers on that store share. `Translator.memory` gives one."""

    def __init__(self, library: MemoryLibrary, identity: MemoryId, wait: Wait) -> None:
        self.library, self.id, self._wait = library, identity, wait

    def open(self) -> OpenMemory:
        """The memory as it is now, for one translation."""
        return self._run(self.library.open(self.id))

    def add(self, pairs: Iterable[tuple[str, str]], source: str, target: str) -> list[str]:
        """Returns the pairs' ids. A pair replaces any with the same source."""
        from motet_models.arrays.parallel import map_in_processes

        direction, pairs = direction_of(source, target), list(pairs)
        check_pairs(pairs)
        self._run(self.library.stored.create(self.id))
        ids, batch = list[str](), list[tuple[str, bytes]]()
        encode = partial(_encode_numbered, direction, time.time_ns())
        for record in map_in_processes(encode, [*enumerate(pairs)], _CHUNK_PAIRS):
            ids.append(record[0])
            batch.append(record)
            if len(batch) == BATCH_PAIRS or len(ids) == len(pairs):
                self._run(self.library.write(self.id, direction, batch))
                batch = []
        return ids

    def search(
        self, text: str = "", direction: str | None = None, limit: int = 100
    ) -> list[MemoryPair]:
        """The newest pairs that have a text on either side. `direction` is such as zh-en."""
        direction = direction and direction_of(*parse_pair(direction))
        return self._run(self.library.search(self.id, direction, text, 0, limit))

    def remove(self, ids: str | Iterable[str]) -> int:
        """Deletes pairs, and returns how many there were."""
        return self._run(self.library.remove(self.id, [ids] if isinstance(ids, str) else ids))

    def sizes(self) -> dict[str, int]:
        """The number of pairs in each direction."""
        return self._run(self.library.stored.header(self.id)).sizes

    def delete(self) -> None:
        self._run(self.library.delete(self.id))

    def import_file(
        self, path: str | PathLike[str], source: str, target: str, columns: str | None = None
    ) -> list[str]:
        """Adds the pairs of a TMX or TSV file, or of any other that training reads."""
        return self.add(_read(str(path), direction_of(source, target), columns), source, target)

    def export_file(self, path: str | PathLike[str], source: str, target: str) -> int:
        """Writes one direction to a new .tmx or .tsv file, and returns the number of pairs."""
        path, direction = Path(path), direction_of(source, target)
        if (kind := path.suffix.lower()[1:]) not in get_args(FileFormat):
            raise InputError(f"the name {path.name} tells no format: end it in .tmx or .tsv")
        if path.exists():
            raise InputError(f"{path} exists: remove it, or choose another name")
        pairs = self._run(self.library.read(self.id, direction))
        path.write_bytes(file_text(cast(FileFormat, kind), direction, pairs).encode())
        return len(pairs)

    def _run(self, work: Coroutine[Any, Any, Result]) -> Result:
        result: Result = self._wait(work)
        return result


def read_uploaded_pairs(text: str, kind: FileFormat, direction: str) -> list[tuple[str, str]]:
    """For the gateway's import route."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"upload.{kind}")
        # The text is decoded already, whatever encoding it declares.
        path.write_bytes(re.sub(r"\A\ufeff?<\?xml[^>]*>", "", text).encode())
        try:
            return _read(str(path), direction, None)
        except InputError as error:
            raise InputError(str(error).replace(str(path), "the file")) from None


def _read(spec: str, direction: str, columns: str | None) -> list[tuple[str, str]]:
    from motet.corpus import read_corpus

    return [(each.source, each.references[0]) for each in read_corpus(spec, direction, columns)]


def _encode_numbered(
    direction: str, now: int, pairs: Sequence[tuple[int, tuple[str, str]]]
) -> list[tuple[str, bytes]]:
    """Dates each pair by its number, so that their order does not depend on the processes."""
    return encode_pairs(direction, [pair for _, pair in pairs], now + pairs[0][0])
