"""Groups a document's segments into batches for the pipeline, and collects the results."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from motet_gateway.documents.document import Segment

BATCH_CHARACTERS = 16_000


class Batch(NamedTuple):
    texts: list[str]
    is_html: bool

    @property
    def characters(self) -> int:
        return sum(map(len, self.texts))


class Translations:
    """Collects a translation for each segment. One that recurs is translated once."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self._segments = segments
        self._done: dict[Segment, str] = {}

    def batches(self, characters: int = BATCH_CHARACTERS) -> list[Batch]:
        batches: list[Batch] = []
        room = 0
        for text, is_html in sorted(dict.fromkeys(self._segments), key=lambda each: each.is_html):
            if room <= 0 or batches[-1].is_html != is_html:
                batches.append(Batch([], is_html))
                room = characters
            batches[-1].texts.append(text)
            room -= len(text)
        return batches

    def add(self, batch: Batch, translations: Iterable[str]) -> None:
        segments = (Segment(text, batch.is_html) for text in batch.texts)
        self._done.update(zip(segments, translations, strict=True))

    def __iter__(self) -> Iterator[str]:
        """In the order of the segments."""
        return map(self._done.__getitem__, self._segments)
