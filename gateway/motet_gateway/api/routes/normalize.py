"""POST /normalize: recogniser output, cleaned and not translated."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Request, Response
from msgspec import Meta, Struct

from motet_gateway.api.openapi import documented
from motet_gateway.api.parameters import RequestParser, json_reply
from motet_gateway.api.schemas import ApiKey, Code, Texts, check_size, listed
from motet_gateway.translation.speech import clean_speech
from motet_shared.cards import ModelCard, ModelId
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair, resolve_language
from motet_shared.speech.contracts import (
    MAX_HYPOTHESES,
    Change,
    Recognized,
    SpeechOptions,
    Utterance,
)
from motet_shared.stages import Transport

_EXAMPLES = {
    "One text": {"q": "UH COULD YOU YOU HELP ME", "source": "en", "explain": True},
    "An n-best list": {
        "recognized": [
            {"text": "where is the stay shun", "scores": {"acoustic": -4.1}},
            {"text": "where is the station", "scores": {"acoustic": -4.2}},
        ],
        "source": "en",
    },
}


class NormalizeRequest(Struct, frozen=True, kw_only=True):
    """What to clean: either `q` or `recognized`. `target` chooses among a language's models."""

    q: Texts | None = None
    recognized: Annotated[tuple[Recognized, ...], Meta(max_length=MAX_HYPOTHESES)] | None = None
    source: Code
    target: Code | None = None
    speech: bool | SpeechOptions | None = True
    explain: bool | None = False
    api_key: ApiKey = None

    def __post_init__(self) -> None:
        if self.q is not None and self.recognized is None:
            check_size("q", listed(self.q))
        elif self.recognized and self.q is None:
            check_size("recognized", [each.text for each in self.recognized])
        else:
            raise InputError("send either `q`, the text, or `recognized`, a list of hypotheses")
        if self.speech is False:
            raise InputError("/normalize cleans only speech: leave `speech` out")


class NormalizeReply(Struct, frozen=True, rename="camel", omit_defaults=True):
    """Where `q` is a list, so is `normalizedText`, and `changes` is a list of lists."""

    normalized_text: str | list[str]
    model: str
    changes: list[Change | list[Change]] | None = None


def normalize_routes(parser: RequestParser, transport: Transport) -> APIRouter:
    router = APIRouter(tags=["translation"])

    @router.post("/normalize", **documented(NormalizeReply, NormalizeRequest, _EXAMPLES))
    async def normalize(request: Request) -> Response:
        """Cleans a recogniser's output, as /translate does before it translates."""
        asked, _ = await parser.enter(request, NormalizeRequest)
        card = _card(await transport.cards(), asked.source, asked.target)
        options = asked.speech if isinstance(asked.speech, SpeechOptions) else SpeechOptions()
        if asked.q is None:
            heard = [Utterance(asked.recognized or ())]
        else:
            heard = [*map(Utterance.of, listed(asked.q))]
        cleaned = await clean_speech(transport, card, heard, options)
        texts, changes = [each.text for each in cleaned], [[*each.changes] for each in cleaned]
        is_list = isinstance(asked.q, list)
        explained: list[Change | list[Change]] = [*changes] if is_list else [*changes[0]]
        model = str(ModelId.of(card))
        return json_reply(
            NormalizeReply(
                texts if is_list else texts[0], model, explained if asked.explain else None
            )
        )

    return router


def _card(cards: Sequence[ModelCard], source: str, target: str | None) -> ModelCard:
    wanted = [resolve_language(code) for code in (source, target) if code is not None]
    for card in sorted(cards, key=lambda card: card.pair):
        if [*parse_pair(card.pair)][: len(wanted)] == wanted:
            return card
    served = ", ".join(sorted(card.pair for card in cards))
    raise InputError(f"there is no model from {' to '.join(wanted)}: this server has {served}")
