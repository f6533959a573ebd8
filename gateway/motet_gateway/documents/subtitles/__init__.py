"""SRT, WebVTT and ASS/SSA subtitles. Only the characters of the cues' text are rewritten."""

from collections.abc import Iterator, Sequence

from motet_gateway.documents.document import Document, SourceFile, edited
from motet_gateway.documents.subtitles.captions import captions_of
from motet_gateway.documents.subtitles.cues import Cue, Dialect, find_cues
from motet_gateway.documents.subtitles.sentences import join_sentences


def read(file: SourceFile) -> Document:
    text = file.text()
    return cue_document(text, *find_cues(text, file.name))


def cue_document(text: str, dialect: Dialect, cues: Sequence[Cue]) -> Document:
    sentences = join_sentences([each for cue in cues for each in captions_of(cue, dialect)])

    def write(translations: Iterator[str]) -> bytes:
        return edited(text, (edit for each in sentences for edit in each.edits(translations)))

    return Document([segment for each in sentences for segment in each.text.segments], write)
