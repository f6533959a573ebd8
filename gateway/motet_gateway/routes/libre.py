"""LibreTranslate's routes, with Motet's additions."""

from collections.abc import Sequence
from typing import TypeVar

from fastapi import APIRouter, Request, Response

from motet_gateway.dispatcher import Answers, Dispatcher
from motet_gateway.door import Door, json_reply
from motet_gateway.openapi import documented
from motet_gateway.schema import LanguageEntry, TranslateReply, TranslateRequest
from motet_shared.languages import language, parse_pair
from motet_shared.strategy import ModelCard

Value = TypeVar("Value")

_EXAMPLES = {
    "One text": {"q": "你好，我想订一个房间。", "source": "zh", "target": "en"},
    "A list, with alternatives": {
        "q": ["Where is the station?", "Thank you."],
        "source": "en",
        "target": "zh",
        "alternatives": 2,
        "strategy": "fast",
    },
}


def libre_routes(door: Door, dispatcher: Dispatcher) -> APIRouter:
    router = APIRouter(tags=["translation"])

    @router.post("/translate", **documented(TranslateReply, TranslateRequest, _EXAMPLES))
    async def translate(request: Request) -> Response:
        """Translates a text, or a list of texts."""
        asked, _caller = await door.enter(request, TranslateRequest)
        return json_reply(_reply(asked, await dispatcher.translate(asked)))

    @router.get("/languages", **documented(list[LanguageEntry], errors=()))
    async def languages() -> Response:
        """The languages that the models translate between."""
        return json_reply(_languages(await dispatcher.transport.cards()))

    return router


def _reply(request: TranslateRequest, answers: Answers) -> TranslateReply:
    def shaped(values: list[Value]) -> Value | list[Value]:
        return values[0] if isinstance(request.q, str) else values

    others = shaped([list(item.alternatives) for item in answers.items])
    return TranslateReply(
        translated_text=shaped([item.text for item in answers.items]),
        alternatives=[*others] if request.alternatives else None,
        id=shaped([item.id for item in answers.items]),
        strategy=answers.strategy,
        model=answers.model,
        degraded=answers.degraded,
        experiment=answers.experiment,
    )


def _languages(cards: Sequence[ModelCard]) -> list[LanguageEntry]:
    pairs = sorted(parse_pair(card.pair) for card in cards)
    return [
        LanguageEntry(code, language(code).name, [to for source, to in pairs if source == code])
        for code in sorted({code for pair in pairs for code in pair})
    ]
