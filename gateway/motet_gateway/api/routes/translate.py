"""POST /translate: LibreTranslate's route, with Motet's additions."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, TypeVar

from fastapi import APIRouter, Request, Response
from pydantic import Field
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from motet_gateway.api.auth import CallerKey, authenticate
from motet_gateway.api.parameters import Validated, read_parameters
from motet_gateway.api.schemas import (
    MAX_EXPLAINED_CHARACTERS,
    ApiKey,
    CamelCaseReply,
    GlossaryEntries,
    GlossaryName,
    LanguageCode,
    ModelName,
    Omittable,
    TextOrSpeech,
    api_router,
    with_examples,
)
from motet_gateway.experiments.schema import Assignment
from motet_gateway.memories.library import MemoryLibrary
from motet_gateway.memories.match import MemoryMatch
from motet_gateway.store.glossaries import Glossaries
from motet_gateway.store.memories import MemoryId
from motet_gateway.translation.explanation import Explanation
from motet_gateway.translation.options import (
    AUTO,
    DetectedLanguage,
    TranslationOptions,
    TranslationResult,
)
from motet_gateway.translation.service import TranslationService
from motet_shared.documents import Format, Markup
from motet_shared.errors import InputError
from motet_shared.meaning.contracts import MeaningWarning
from motet_shared.serving.threads import in_thread_if_large
from motet_shared.speech import SpeechOptions, Utterance

Value = TypeVar("Value")

MAX_ALTERNATIVES = 10

_EXAMPLES = {
    "One text": {"q": "你好，我想订一个房间。", "source": "zh", "target": "en"},
    "A list, with alternatives": {
        "q": ["Where is the station?", "Thank you."],
        "source": "auto",
        "target": "zh",
        "alternatives": 2,
        "strategy": "fast",
    },
    "HTML, with a glossary": {
        "q": "<p>我想去<b>故宫</b>。</p>",
        "source": "zh",
        "target": "en",
        "format": "html",
        "glossary": {"故宫": "the Palace Museum"},
    },
    "Speech, explained": {
        "recognized": [{"text": "uh where is the station", "scores": {"acoustic": -4.2}}],
        "source": "en",
        "target": "zh",
        "explain": True,
    },
    "A confusion network": {
        "lattice": [{"where": 0.6, "wear": 0.4}, {"is": 1}, {"the": 0.8, "": 0.2}, {"station": 1}],
        "source": "en",
        "target": "zh",
    },
}


class TranslateRequest(TextOrSpeech):
    """What to translate: one of `q`, `recognized` and `lattice`."""

    source: LanguageCode = Field(description="A language code, or `auto`.")
    target: LanguageCode
    format: Format | None = "text"
    alternatives: int | None = Field(0, ge=0, le=MAX_ALTERNATIVES, description="How many to add.")
    api_key: ApiKey = None
    model: ModelName = None
    strategy: str | None = Field(None, description="`best`, `fast`, a system or a combination.")
    glossary: GlossaryEntries | GlossaryName | None = Field(None, description="Entries, or a name.")
    memory: str | None = Field(None, description="The name of one of the key's memories.")
    speech: bool | SpeechOptions | None = Field(False, description="If `q` is recogniser output.")
    user: str | None = Field(None, max_length=256, description="Keeps a person in one arm.")
    explain: bool | None = False
    drop_unknown: bool | None = Field(False, description="Leaves out unknown words.")


class TranslateReply(CamelCaseReply):
    """Where `q` is a list, whatever is about one text is a list too."""

    translated_text: str | list[str]
    id: str | list[str]
    strategy: str
    model: str | None = Field(description="The name and version of each model that was needed.")
    degraded: list[str] = Field(description="The services that did not answer.")
    warnings: list[MeaningWarning | list[MeaningWarning]] = Field(
        description="What the translation may have changed. Empty if the meaning check passed."
    )
    source_text: Omittable[str] = Field(
        None, description="With `recognized` or `lattice`: the text that was chosen and translated."
    )
    alternatives: Omittable[list[str | list[str]]] = None
    detected_language: Omittable[DetectedLanguage | list[DetectedLanguage | None]] = None
    memory: Omittable[MemoryMatch | list[MemoryMatch | None]] = None
    experiment: Omittable[Assignment] = None
    explain: Omittable[Explanation | list[Explanation | None]] = None


def translate_routes(
    service: TranslationService, glossaries: Glossaries, memories: MemoryLibrary
) -> tuple[APIRouter, Route]:
    """The declared route, and a shortcut to its endpoint that skips FastAPI's dependency solver."""
    router = api_router("translation")

    @router.post("/translate")
    async def translate(
        body: Annotated[Validated[TranslateRequest], with_examples(_EXAMPLES)], key: CallerKey
    ) -> TranslateReply:
        """Translates a text, or a list. The fields can also come as a form or a query string."""
        glossary = body.glossary or {}
        if isinstance(glossary, str):
            glossary = await glossaries.named(key, glossary)
        options = TranslationOptions(
            body.source,
            body.target,
            body.strategy,
            markup=Markup(body.format or "text"),
            glossary=glossary,
            speech=body.speech or body.q is None,
            alternatives=body.alternatives or 0,
            explain=bool(body.explain),
            drop_unknown=bool(body.drop_unknown),
            user=body.user,
            model=body.model,
            memory=await memories.open(MemoryId.of(key, body.memory)) if body.memory else None,
        )
        inputs = await body.inputs()
        if body.explain:
            _check_explainable(inputs)
        result = await service.translate(inputs, options)
        return await in_thread_if_large(partial(_reply, body, result))

    async def shortcut(scope: Scope, receive: Receive, send: Send) -> None:
        scope["route"] = router.routes[0]  # as FastAPI would, for the metrics and the log
        request = Request(scope, receive)
        parameters = await read_parameters(request)
        key = await authenticate(request, parameters)
        reply = await translate(parameters.validate(TranslateRequest), key)
        content = reply.model_dump_json(by_alias=True)
        await Response(content, media_type="application/json")(scope, receive, send)

    route = Route("/translate", translate, methods=["POST"])
    route.app = shortcut  # a bare ASGI app, which also skips Starlette's wrapper for endpoints
    return router, route


def _check_explainable(inputs: Sequence[str | Utterance]) -> None:
    texts = (each if isinstance(each, str) else each.hypotheses[0].text for each in inputs)
    if sum(map(len, texts)) > MAX_EXPLAINED_CHARACTERS:
        raise InputError(
            f"`explain` takes up to {MAX_EXPLAINED_CHARACTERS:,} characters: send fewer"
        )


def _reply(request: TranslateRequest, result: TranslationResult) -> TranslateReply:
    def shaped(values: list[Value]) -> Value | list[Value]:
        return values if isinstance(request.q, list) else values[0]

    items, is_auto = result.translations, request.source.lower() == AUTO
    return TranslateReply(
        translated_text=shaped([each.text for each in items]),
        id=shaped([each.id for each in items]),
        strategy=result.strategy,
        model=" ".join(result.models) or None,
        degraded=result.degraded,
        warnings=[*shaped([list(each.warnings) for each in items])],
        source_text=items[0].source_text if request.q is None else None,
        alternatives=(
            [*shaped([list(each.alternatives) for each in items])] if request.alternatives else None
        ),
        detected_language=shaped([each.detected for each in items]) if is_auto else None,
        memory=shaped([each.memory for each in items]) if request.memory else None,
        experiment=result.experiment,
        explain=shaped([each.explanation for each in items]) if request.explain else None,
    )
