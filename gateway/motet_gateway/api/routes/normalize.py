"""POST /normalize: recogniser output, cleaned and not translated."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Security

from motet_gateway.api.auth import require_api_key
from motet_gateway.api.parameters import Validated
from motet_gateway.api.schemas import (
    ApiKey,
    CamelCaseReply,
    LanguageCode,
    ModelName,
    Omittable,
    TextOrSpeech,
    api_router,
    with_examples,
)
from motet_gateway.translation.routing import Router
from motet_gateway.translation.speech import clean_speech
from motet_shared.cards import ModelCard, ModelId
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair, resolve_language
from motet_shared.speech import Change, SpeechOptions, Utterance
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


class NormalizeRequest(TextOrSpeech):
    """What to clean: one of `q`, `recognized` and `lattice`. `target` chooses among models."""

    source: LanguageCode
    target: LanguageCode | None = None
    model: ModelName = None
    speech: bool | SpeechOptions | None = True
    explain: bool | None = False
    api_key: ApiKey = None


class NormalizeReply(CamelCaseReply):
    """Where `q` is a list, so is `normalizedText`, and `changes` is a list of lists."""

    normalized_text: str | list[str]
    model: str
    changes: Omittable[list[Change | list[Change]]] = None


def normalize_routes(transport: Transport, routing: Router) -> APIRouter:
    router = api_router("translation")

    @router.post("/normalize", dependencies=[Security(require_api_key)])
    async def normalize(
        body: Annotated[Validated[NormalizeRequest], with_examples(_EXAMPLES)],
    ) -> NormalizeReply:
        """Cleans a recogniser's output, as /translate does before it translates."""
        if body.speech is False:
            raise InputError("/normalize cleans only speech: leave `speech` out")
        directions = await routing.directions()
        default = _card(directions.cards, body.source, body.target)
        card = await (routing.load(body.model) if body.model else routing.load_default(default))
        if parse_pair(card.pair)[0] != parse_pair(default.pair)[0]:
            raise InputError(f"the model {card.name} does not read {body.source}: name another")
        options = body.speech if isinstance(body.speech, SpeechOptions) else SpeechOptions()
        inputs = await body.inputs()
        utterances = [Utterance.of(each) if isinstance(each, str) else each for each in inputs]
        cleaned = await clean_speech(transport, card, utterances, options)
        texts, changes = [each.text for each in cleaned], [[*each.changes] for each in cleaned]
        is_list = isinstance(body.q, list)
        explained: list[Change | list[Change]] = [*changes] if is_list else [*changes[0]]
        return NormalizeReply(
            normalized_text=texts if is_list else texts[0],
            model=str(ModelId.of(card)),
            changes=explained if body.explain else None,
        )

    return router


def _card(cards: Sequence[ModelCard], source: str, target: str | None) -> ModelCard:
    wanted = [resolve_language(code) for code in (source, target) if code is not None]
    for card in sorted(cards, key=lambda card: card.pair):
        if [*parse_pair(card.pair)][: len(wanted)] == wanted:
            return card
    served = ", ".join(sorted(card.pair for card in cards))
    raise InputError(f"there is no model from {' to '.join(wanted)}: this server has {served}")
