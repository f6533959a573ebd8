import msgspec
import numpy as np
import pytest

from motet_shared.cards import ModelId
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence, Span
from motet_shared.serving import wire
from motet_shared.stages import RESCORE, Candidates
from motet_shared.strategy import Step


@pytest.mark.parametrize("columns", [0, 3])
def test_a_call_arrives_as_it_was_sent(columns):
    nbest = msgspec.structs.replace(
        NBest.of([["你", "<1>"], []], [-1.5, -2], [[0, 1], []]),
        names=tuple("abc"[:columns]),
        features=np.arange(2 * columns, dtype=np.float32).reshape(columns, 2).T,
    )
    sentence = Sentence(("you", "<link>"), (Span(1, "a.example"),))
    step = Step("rescorer", "rescore", ("phrase",), "out", weights={"a": 0.5})
    sent = wire.Call(ModelId("en-zh", "1"), step, [Candidates(sentence, {"phrase": nbest})])

    call = wire.decode_call(wire.encode(sent), RESCORE)

    assert (call.model, call.options, call.items[0].sentence) == (sent.model, step, sentence)
    arrived = call.items[0].lists["phrase"]
    assert (arrived.words, arrived.names) == (nbest.words, nbest.names)
    for field in ("tokens", "links", "offsets", "features", "scores"):
        np.testing.assert_array_equal(getattr(arrived, field), getattr(nbest, field), strict=True)
        assert getattr(arrived, field).flags.writeable
