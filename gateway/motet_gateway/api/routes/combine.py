"""POST /combine: combines the outputs of any systems into one translation."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Security
from pydantic import BaseModel, Field

from motet_gateway.api.auth import require_api_key
from motet_gateway.api.parameters import Validated
from motet_gateway.api.schemas import CamelCaseReply, Omittable, api_router, listed, with_examples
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
from motet_shared.serving.threads import in_thread_if_large
from motet_shared.stages import COMBINE_TEXTS, Transport

MAX_LINES = 1000

_Lines = Annotated[list[str], Field(max_length=MAX_LINES)]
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


class CombineRequest(BaseModel):
    hypotheses: list[str | _Lines] = Field(
        fail_fast=True, description="For each system, one text or a list of its lines."
    )
    target: str = Field(description="Their language. No model for it is needed.")
    weights: CombinationWeights | None = Field(None, description="From `--save-weights`.")
    aligner: FormAligner | None = None
    lm: str | None = Field(None, description="A served pair, whose language model to use.")


class CombineReply(CamelCaseReply):
    combined_text: str | list[str]
    tuned: bool
    warning: Omittable[str] = None


def combine_routes(transport: Transport) -> APIRouter:
    router = api_router("combination")

    @router.post("/combine", dependencies=[Security(require_api_key)])
    async def combine(
        body: Annotated[Validated[CombineRequest], with_examples(_EXAMPLES)],
    ) -> CombineReply:
        """Combines the translations of several systems, word by word."""
        systems = [listed(one) for one in body.hypotheses]
        options = text_options(body.target, len(systems), body.aligner, body.weights, bool(body.lm))
        names = [f"hypotheses[{place}]" for place in range(len(systems))]
        await in_thread_if_large(lambda: check_lengths(names, systems))
        model = ModelId.of(_combining_model(await transport.cards(), options, body.lm))
        items = [list(outputs) for outputs in zip(*systems, strict=True)]
        texts = await transport.call(COMBINE_TEXTS, model, options, items)
        is_single = all(isinstance(one, str) for one in body.hypotheses)
        return CombineReply(
            combined_text=texts[0] if is_single else texts,
            tuned=bool(options.tuned),
            warning=None if options.tuned else f"{UNTUNED_WARNING}: send `weights`",
        )

    return router


def _combining_model(cards: Sequence[ModelCard], options: TextOptions, lm: str | None) -> ModelCard:
    """The model whose combiner does the work. Any will do, unless `lm` names one."""
    if lm:
        source, target = parse_pair(lm)
        if target != options.target:
            raise InputError(f"`lm` is for {target}: name a pair that ends in {options.target}")
        return find_card(cards, source, target)
    if not cards:
        raise UnavailableError("no services answer: start them, with a combiner among them")
    return cards[0]
