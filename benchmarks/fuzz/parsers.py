"""Each parser as a function of one text, with the sample that its inputs are made from."""

import io
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.fuzz import samples
from motet.corpus import read_corpus
from motet.documents.files import translate_document
from motet_gateway.api.deepl_entries import parse_entries
from motet_gateway.documents.document import SourceFile
from motet_gateway.documents.formats import Format, read_document
from motet_gateway.memories.pairs import encode_pairs
from motet_models.bundle import Bundle
from motet_services.normalizer.service import Normalizer
from motet_shared.documents import (
    FinishOptions,
    Markup,
    MixedLines,
    PrepareOptions,
    TranslatedDocument,
)
from motet_shared.languages import language
from motet_shared.languages.detection import detect_line
from motet_shared.meaning.contracts import CheckOptions
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.speech import SpeechOptions, Utterance
from motet_shared.stages import Candidates
from motet_shared.symbols import is_placeholder, marker
from motet_shared.text.conversion import convert_script
from motet_shared.text.markup.blocks import visible_text
from motet_shared.text.protected import span_finders
from motet_shared.text.spans import find_spans
from motet_shared.text.surface import split_surface_tokens

_DOCX_TYPES = '<Types><Default ContentType="wordprocessingml.document.main+xml"/></Types>'


class Parser(NamedTuple):
    sample: str
    parse: Callable[[str], object]
    """It may raise InputError, and nothing else."""


def parsers(models: Path, scratch: Path) -> dict[str, Parser]:
    """`models` has zh-en and en-zh. The corpus readers' files are written in `scratch`."""
    english, chinese = (Normalizer(Bundle.open(models / pair)) for pair in ("en-zh", "zh-en"))
    en, zh = language("en"), language("zh")
    html, xml = Markup("html"), Markup("xml")
    terms = tuple((term, "x") for term in ("the", "I paid", "a", "先生", "哈哈", "我"))
    files: dict[Format, str] = {
        "text": samples.TEXT,
        "markdown": samples.MARKDOWN,
        "html": samples.HTML,
        "srt": samples.SRT,
        "vtt": samples.VTT,
        "ass": samples.ASS,
        "json": samples.JSON,
        "po": samples.PO,
        "xliff": samples.XLIFF,
        "docx": samples.DOCX,
    }
    corpora = {
        "tsv": samples.TSV,
        "csv": samples.CSV,
        "jsonl": samples.JSON_LINES,
        "tmx": samples.TMX,
        "xlf": samples.XLIFF,
        "po": samples.PO,
    }
    return {
        "spans-en": Parser(samples.ENGLISH, partial(find_spans, finders=span_finders(en, zh))),
        "spans-zh": Parser(samples.CHINESE, partial(find_spans, finders=span_finders(zh, en))),
        "tokens-en": Parser(samples.ENGLISH, en.source_tokens),
        "tokens-zh": Parser(samples.CHINESE, zh.source_tokens),
        "markup-text": Parser(samples.ENGLISH, partial(visible_text, markup=Markup())),
        "markup-html": Parser(samples.HTML, partial(visible_text, markup=html)),
        "markup-xml": Parser(samples.XML, partial(visible_text, markup=xml)),
        "text-en": Parser(samples.ENGLISH, partial(_copy, english, PrepareOptions())),
        "text-zh": Parser(samples.CHINESE, partial(_copy, chinese, PrepareOptions())),
        "text-html": Parser(samples.HTML, partial(_copy, english, PrepareOptions(markup=html))),
        "text-xml": Parser(samples.XML, partial(_copy, english, PrepareOptions(markup=xml))),
        "glossary": Parser(
            samples.CHINESE, partial(_copy, chinese, PrepareOptions(glossary=terms))
        ),
        "speech-en": Parser(samples.SPOKEN_ENGLISH, partial(_clean, english)),
        "speech-zh": Parser(samples.SPOKEN_CHINESE, partial(_clean, chinese)),
        "lattice": Parser(samples.PLF, Utterance.of_lattice),
        "network": Parser(samples.NETWORK, Utterance.of_lattice),
        "detection": Parser(samples.CHINESE, partial(detect_line, mixed=MixedLines(("en",), "zh"))),
        "script": Parser(samples.CHINESE, partial(convert_script, code="zt")),
        "combining": Parser(samples.ENGLISH, split_surface_tokens),
        "memory": Parser(samples.ENGLISH, lambda text: encode_pairs("en-zh", [(text, text)], 0)),
        "entries": Parser(
            'a,b\n"c 1",d,en,zh\n', partial(parse_entries, format="csv", pair="en-zh")
        ),
        **{f"file-{kind}": Parser(one, partial(_copy_file, kind)) for kind, one in files.items()},
        **{
            f"corpus-{suffix}": Parser(one, partial(_read_corpus, scratch / f"corpus.{suffix}"))
            for suffix, one in corpora.items()
        },
    }


def _copy(normalizer: Normalizer, options: PrepareOptions, text: str) -> None:
    """Prepares, checks and finishes a text, with each sentence as its own translation."""
    [document] = normalizer.prepare(options, [text])
    lists = tuple(map(_as_translation, document.sentences))
    for sentence, nbest in zip(document.sentences, lists, strict=True):
        normalizer.check(CheckOptions(1), [Candidates(sentence, {"": nbest})])
    normalizer.finish(FinishOptions(), [TranslatedDocument(document, lists)])


def _as_translation(sentence: Sentence) -> NBest:
    words = [marker(at) if is_placeholder(one) else one for at, one in enumerate(sentence.tokens)]
    return NBest.of([words], links=[[*range(len(words))]])


def _clean(normalizer: Normalizer, text: str) -> None:
    normalizer.normalize(SpeechOptions(), [Utterance.of(text)])


def _copy_file(format: Format, text: str) -> None:
    content = text.encode()
    if format == "docx":
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr("[Content_Types].xml", _DOCX_TYPES)
            archive.writestr("word/document.xml", content)
        content = packed.getvalue()
    document = read_document(SourceFile("sample", content, "en", "zh"), format)
    translate_document(document, lambda texts, _is_html: texts)


def _read_corpus(path: Path, text: str) -> None:
    path.write_bytes(text.encode())
    read_corpus(str(path), "zh-en")
