"""POST /combine: one translation out of anybody's."""

import asyncio
from collections.abc import Sequence
from contextvars import Context
from typing import Annotated

from fastapi import APIRouter, Request, Response
from msgspec import Meta, Struct

from motet_gateway.api.openapi import documented
from motet_gateway.api.parameters import RequestParser, json_reply
from motet_gateway.translation.routing import find_card
from motet_shared.cards import ModelCard, ModelId
from motet_shared.combining import (
    UNTUNED_WARNING,
    CombinationWeights,
    FormAligner,
    TextOptions,
    check_lengths,
    text_options,
)
from motet_shared.errors import InputError, UnavailableError
from motet_shared.languages import parse_pair
from motet_shared.stages import COMBINE_TEXTS, Transport

MAX_LINES = 1000

_Lines = Annotated[list[str], Meta(max_length=MAX_LINES)]
_EXAMPLES = {
    "One sentence": {
        "hypotheses": ["I has a red car.", "I have the red car.", "I have a red cars."],
        "target": "en",
    },
    "Two lines from each system": {
        "hypotheses": [["Hi.", "It is late"], ["Hello.", "Is late."], ["Hello!", "It is late."]],
        "target": "en",
    },
}


class CombineRequest(Struct):
    hypotheses: Annotated[
        list[str | _Lines], Meta(description="For each system, one text or a list of its lines.")
    ]
    target: Annotated[str, Meta(description="Their language. No model for it is needed.")]
    weights: Annotated[
        CombinationWeights | None, Meta(description="A file from `motet combine --save-weights`.")
    ] = None
    aligner: FormAligner | None = None
    lm: Annotated[
        str | None, Meta(description="A served pair, such as zh-en, to borrow a language model of.")
    ] = None


class CombineReply(Struct, rename="camel", omit_defaults=True):
    combined_text: str | list[str]
    tuned: bool
    warning: str | None = None


class _WarmUp:
    """Has one worker compile an aligner's kernels, while the requests that need them wait here.

    Waiting on the workers instead would hold them all, and translation would stall.
    """

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._turn = asyncio.Lock()
        self._tasks: dict[FormAligner, asyncio.Task[None]] = {}

    async def wait(self, model: ModelId, aligner: FormAligner) -> None:
        if aligner not in self._tasks:
            # It outlives the request that starts it, and has none of that one's deadline.
            self._tasks[aligner] = asyncio.create_task(self._run(model, aligner), context=Context())
        await asyncio.shield(self._tasks[aligner])

    async def _run(self, model: ModelId, aligner: FormAligner) -> None:
        async with self._turn:
            try:
                options = TextOptions("en", aligner)
                await self._transport.call(COMBINE_TEXTS, model, options, [["a b", "a c"]])
            except Exception:
                del self._tasks[aligner]  # the next request tries again
                raise


def combine_routes(parser: RequestParser, transport: Transport) -> APIRouter:
    router = APIRouter(tags=["combination"])
    warm_up = _WarmUp(transport)

    @router.post("/combine", **documented(CombineReply, CombineRequest, _EXAMPLES))
    async def combine(request: Request) -> Response:
        """Combines the translations of several systems, word by word."""
        asked, _caller = await parser.enter(request, CombineRequest)
        return json_reply(await _combine(transport, warm_up, asked))

    return router


async def _combine(transport: Transport, warm_up: _WarmUp, asked: CombineRequest) -> CombineReply:
    systems = [[one] if isinstance(one, str) else one for one in asked.hypotheses]
    options = text_options(asked.target, len(systems), asked.aligner, asked.weights, bool(asked.lm))
    check_lengths([f"hypotheses[{place}]" for place in range(len(systems))], systems)
    model = ModelId.of(_host(await transport.cards(), options, asked.lm))
    await warm_up.wait(model, options.aligner)
    items = [list(outputs) for outputs in zip(*systems, strict=True)]
    texts = await transport.call(COMBINE_TEXTS, model, options, items)
    is_single = all(isinstance(one, str) for one in asked.hypotheses)
    return CombineReply(
        combined_text=texts[0] if is_single else texts,
        tuned=bool(options.tuned),
        warning=None if options.tuned else f"{UNTUNED_WARNING}: send `weights`",
    )


def _host(cards: Sequence[ModelCard], options: TextOptions, lm: str | None) -> ModelCard:
    """The model whose combiner does the work. Unless it lends its language model, any will do."""
    if lm:
        source, target = parse_pair(lm)
        if target != options.target:
            raise InputError(f"`lm` is for {target}: name a pair that ends in {options.target}")
        return find_card(cards, source, target)
    if not cards:
        raise UnavailableError("no services answer: start them, with a combiner among them")
    return cards[0]
