import pytest

from motet_gateway.translation.retries import list_retries
from motet_shared.cards import ModelCard, SystemCard
from motet_shared.strategy import Decoding, Strategy

SYSTEMS = {
    "phrase": SystemCard(),
    "hiero": SystemCard(),
    "neural": SystemCard(takes="text"),
    "deepl": SystemCard(takes="text", allows_fallback=False, is_outside=True),
}


@pytest.mark.parametrize(
    ("systems", "alone", "asked"),
    [(SYSTEMS, "neural", [{"phrase"}]), (SYSTEMS, "deepl", []), (["neural"], "neural", [])],
)
def test_a_decoder_tries_what_the_neural_system_alone_got_wrong(systems, alone, asked):
    card = ModelCard("zh-en", "v", {name: SYSTEMS[name] for name in systems}, {})
    retries = list_retries(card, Strategy((Decoding(alone),)), 1)
    assert [each.strategy.systems for each in retries] == asked
