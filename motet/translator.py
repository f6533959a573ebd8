"""Translation in this process, for programs that are not asynchronous."""

import asyncio
import threading
import warnings
import weakref
from collections.abc import Coroutine, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack, get_args, overload

from motet.documents.files import atomic_write, check_output, read_bounded, translate_document
from motet.memory import Memory
from motet_gateway.documents.document import Segment, SourceFile
from motet_gateway.documents.formats import Format as FileFormat
from motet_gateway.documents.formats import format_of, read_document
from motet_gateway.memories.library import MemoryLibrary
from motet_gateway.store import Store, open_store
from motet_gateway.store.keys import Keys
from motet_gateway.store.memories import MemoryId
from motet_gateway.translation.options import AUTO, Translation, TranslationOptions
from motet_gateway.translation.pipeline import Pipeline
from motet_gateway.translation.routing import find_card
from motet_gateway.translation.service import Input, TranslationService
from motet_gateway.translation.sources import main_language, unserved_lines
from motet_gateway.translation.speech import clean_speech
from motet_models.bundle import Bundle, open_models
from motet_services.local import LocalTransport
from motet_shared.cards import ModelCard, ModelId
from motet_shared.documents import Document, Format, Markup, PrepareOptions
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair
from motet_shared.speech import CleanedText, SpeechOptions, Utterance
from motet_shared.stages import PREPARE, Item, Options, Result, Stage
from motet_shared.strategy import Strategy

StrategyOrName = str | Strategy | None
"""A strategy or its name. None is the model's best."""


class TextOptions(TypedDict, total=False):
    """The options of POST /translate that apply to the text."""

    format: Format | Markup
    glossary: Mapping[str, str] | None
    speech: bool | SpeechOptions
    drop_unknown: bool
    model: str | None
    memory: Memory | None


class Translator:
    """Runs the pipeline that the servers run, on every core. Threads may share one.

    >>> with Translator("models") as translator:
    ...     translator.translate("你好。", "zh", "en")

    It reads each part of a model once, so make a new one after changing a draft's weights.
    """

    def __init__(
        self, models: str | PathLike[str] | Bundle | Iterable[Bundle], threads: int | None = None
    ) -> None:
        if isinstance(models, str | PathLike):
            models = open_models(Path(models))
        self._bundles = [models] if isinstance(models, Bundle) else list(models)
        self._transport = LocalTransport(self._bundles, threads)
        self._service = TranslationService(Pipeline(self._transport))
        self._stores: dict[str | None, Store] = {}
        self._libraries: dict[str | None, MemoryLibrary] = {}
        # A loop of its own, so that it also works where one is already running, as in a notebook.
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=_run_loop, args=(self._loop,), daemon=True).start()
        self._closer = weakref.finalize(self, _stop, self._loop, self._transport)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        while self._stores:
            self._wait(self._stores.popitem()[1].aclose())
        self._closer()

    def card(self, source: str, target: str, model: str | None = None) -> ModelCard:
        """The version, systems and strategies of a pair's default model, or of the one named."""
        default = find_card([bundle.card for bundle in self._bundles], source, target)
        if not model:
            return default
        self._wait(self._service.directions()).check_named(
            TranslationOptions(source, target, model=model)
        )
        return self._wait(self._service.router.load(model))

    def memory(
        self, name: str, store: str | PathLike[str] | None = None, key: str | None = None
    ) -> Memory:
        """A translation memory, which adding pairs makes if need be.

        `store` is a SQLite file or a Redis URL: by default, the file that `motet serve` uses.
        `key` is the API key that owns the memory.
        """
        address = str(store) if store else None
        if address not in self._stores:
            self._stores[address] = open_store(address)
        library = self._libraries.setdefault(address, MemoryLibrary(self._stores[address]))
        owner = self._wait(Keys(self._stores[address]).owner(key))
        return Memory(library, MemoryId.of(owner, name), self._wait)

    @overload
    def translate(  # type: ignore[overload-overlap]
        self,
        text: Input,
        source: str,
        target: str,
        strategy: StrategyOrName = ...,
        **options: Unpack[TextOptions],
    ) -> str: ...

    @overload
    def translate(
        self,
        text: Iterable[Input],
        source: str,
        target: str,
        strategy: StrategyOrName = ...,
        **options: Unpack[TextOptions],
    ) -> list[str]: ...

    def translate(
        self,
        text: Input | Iterable[Input],
        source: str,
        target: str,
        strategy: StrategyOrName = None,
        **options: Unpack[TextOptions],
    ) -> str | list[str]:
        """Translates a text, or many at once, which is faster than one by one.

        The source can be `auto`, and `model` is a name or name@version.
        An Utterance is a recogniser's n-best list or, from `Utterance.of_lattice`, its lattice.
        """
        if isinstance(text, Input):
            return self.translate([text], source, target, strategy, **options)[0]
        return [each.text for each in self.translations(text, source, target, strategy, **options)]

    def translations(
        self,
        texts: Input | Iterable[Input],
        source: str,
        target: str,
        strategy: StrategyOrName = None,
        *,
        format: Format | Markup = "text",
        glossary: Mapping[str, str] | None = None,
        speech: bool | SpeechOptions = False,
        drop_unknown: bool = False,
        alternatives: int = 0,
        explain: bool = False,
        model: str | None = None,
        memory: Memory | None = None,
        main_language: str | None = None,
    ) -> list[Translation]:
        """For each text, its translation with the alternatives, language and explanation."""
        markup = format if isinstance(format, Markup) else Markup(format)
        if markup.format not in get_args(Format):
            raise InputError(f"there is no format {markup.format!r}: choose text, html or xml")
        inputs, glossary = _listed(texts), glossary or {}
        _check_unicode([*glossary, *glossary.values()])
        speech = speech or any(isinstance(each, Utterance) for each in inputs)
        options = TranslationOptions(
            source,
            target,
            strategy,
            markup,
            glossary,
            speech,
            alternatives,
            explain,
            drop_unknown,
            model=model,
            memory=memory.open() if memory else None,
            main_language=main_language,
        )
        return self._wait(self._service.translate(inputs, options)).translations

    def translate_file(
        self,
        file: str | PathLike[str],
        source: str,
        target: str,
        strategy: StrategyOrName = None,
        *,
        output: str | PathLike[str] | None = None,
        file_format: FileFormat | None = None,
        encoding: str | None = None,
        **options: Unpack[TextOptions],
    ) -> bytes:
        """Translates a whole file, and also writes the result to `output` if that is given.

        With the source `auto`, it warns of texts that stay in a language that is not served.
        """
        kept: dict[str, str] = {}

        def translate(texts: Sequence[str], is_html: bool) -> list[str]:
            own = TextOptions(format="html", speech=False) if is_html else TextOptions()
            done = self.translations(
                texts, source, target, strategy, main_language=main, **(options | own)
            )
            for each in unserved_lines(done):
                kept.setdefault(each.message, each.source)
            return [each.text for each in done]

        if "format" in options:
            raise InputError("`format` is for texts: name a file's with `file_format`")
        check_output(Path(file), Path(output) if output else None)
        name = str(Path(file))
        kind = file_format or format_of(name, source)
        with Path(file).open("rb") as given:
            content = read_bounded(given, name)
        document = read_document(SourceFile(name, content, source, target, encoding), kind)
        main = self.main_language(document.segments, source, target, name)
        content = translate_document(document, translate)
        for message, line in kept.items():
            warnings.warn(f"{name}: {message}, as in {line[:80]!r}", stacklevel=2)
        if output:
            with atomic_write(Path(output)) as sink:
                sink.write(content)
        return content

    def main_language(
        self, segments: Sequence[Segment], source: str, target: str, name: str
    ) -> str | None:
        """The language of most of a file, if the source is `auto`."""
        if source.lower() != AUTO:
            return None
        directions = self._wait(self._service.directions())
        return main_language(directions, (each.visible for each in segments), target, name)

    def normalize(
        self,
        texts: Input | Iterable[Input],
        source: str,
        target: str,
        speech: SpeechOptions | None = None,
        model: str | None = None,
    ) -> list[CleanedText]:
        """Turns each of a speech recogniser's outputs into written text."""
        heard = [Utterance.of(each) if isinstance(each, str) else each for each in _listed(texts)]
        card = self.card(source, target, model)
        return self._wait(clean_speech(self._transport, card, heard, speech or SpeechOptions()))

    def prepare(self, pair: str, texts: Sequence[str]) -> list[Document]:
        return self.call(PREPARE, pair, PrepareOptions(), texts)

    def call(
        self,
        stage: Stage[Options, Item, Result],
        pair: str,
        options: Options,
        items: Sequence[Item],
    ) -> list[Result]:
        """Runs one stage of the pipeline."""
        model = ModelId.of(self.card(*parse_pair(pair)))
        return self._wait(self._transport.call(stage, model, options, items))

    def _wait(self, work: Coroutine[Any, Any, Result]) -> Result:
        if not self._closer.alive:
            work.close()
            raise InputError("this Translator is closed: make a new one")
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()  # after Ctrl-C, drops the batches that have not started


def call_stage(
    bundle: Bundle, stage: Stage[Options, Item, Result], options: Options, items: Sequence[Item]
) -> list[Result]:
    """Runs one stage on freshly loaded services, which see a draft's latest weights."""
    with Translator(bundle) as translator:
        return translator.call(stage, bundle.card.pair, options, items)


def _listed(texts: Input | Iterable[Input]) -> list[Input]:
    inputs = [texts] if isinstance(texts, Input) else list(texts)
    for each in inputs:
        if not isinstance(each, Input):
            raise InputError(f"{type(each).__name__} cannot be translated: give str")
        if isinstance(each, Utterance) and not each.hypotheses:
            raise InputError("an Utterance has no hypothesis: give it at least one")
        _check_unicode([each] if isinstance(each, str) else [one.text for one in each.hypotheses])
        if isinstance(each, Utterance) and each.lattice:
            _check_unicode(each.lattice.words)
    return inputs


def _check_unicode(texts: Sequence[str]) -> None:
    try:
        "".join(texts).encode()
    except UnicodeEncodeError:
        raise InputError("the text holds a lone surrogate: decode it as UTF-8, strictly") from None


def _run_loop(loop: asyncio.AbstractEventLoop) -> None:
    with asyncio.Runner(loop_factory=lambda: loop):  # on leaving, cancels what is left and closes
        loop.run_forever()


def _stop(loop: asyncio.AbstractEventLoop, transport: LocalTransport) -> None:
    loop.call_soon_threadsafe(loop.stop)
    transport.close()
