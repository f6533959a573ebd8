import numpy as np
import pytest
from msgspec.structs import replace

from motet_models.bundle import Bundle
from motet_models.memory.hints import HintMaker
from motet_models.search.memory import MemorySearcher
from motet_shared.memory import Segment
from motet_shared.sentence import Sentence, Span
from motet_shared.serving import wire

SENTENCE = Sentence(("我们", "今晚", "需要", "<number>", "个", "帐篷", "。"), (Span(3, "5"),))


@pytest.fixture(scope="module")
def bundle(models):
    return Bundle.open(models / "zh-en")


def hinted(bundle, segment):
    """As a decoder in another process would get it."""
    hints = HintMaker(bundle).hints(SENTENCE.tokens, [segment])
    return wire.decode(wire.encode(replace(SENTENCE, memory=hints)), Sentence)


@pytest.mark.parametrize("system", ["phrase", "btg-bound"])
def test_a_sentences_own_table_gives_what_the_whole_table_does(bundle, system):
    unrelated = hinted(bundle, Segment("下雨", "Raining"))
    whole, own = MemorySearcher(bundle, system).search([SENTENCE, unrelated], 10)
    assert own.hypothesis(0) == whole.hypothesis(0)
    assert own.alignment(0) == whole.alignment(0)
    np.testing.assert_allclose(own.scores, whole.scores, rtol=1e-5)


@pytest.mark.parametrize("system", ["phrase", "btg-bound"])
def test_every_hypothesis_has_its_span_once(bundle, system):
    sentence = hinted(bundle, Segment("需要 <number> 个 帐篷 。", "Need <1> yurts ."))
    [nbest] = MemorySearcher(bundle, system).search([sentence], 20)
    assert "yurts" in nbest.hypothesis(0)
    assert all(nbest.hypothesis(rank).count("<3>") == 1 for rank in range(len(nbest)))
