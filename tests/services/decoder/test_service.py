import pytest

from motet_models.bundle import Bundle
from motet_models.views.characters import Characters
from motet_models.views.view import restored_nbest, viewed_sentence
from motet_services.decoder.service import Decoder
from motet_shared.errors import InputError
from motet_shared.nbest import UNLINKED, NBest
from motet_shared.sentence import Sentence, Span
from motet_shared.strategy import Decoding


def test_links_and_markers_come_back_from_a_view():
    sentence = Sentence(("火车站", "<link>", "哪里"), (Span(1, "a.example"),))
    [viewed] = Characters(None).rewrite([sentence.tokens])
    inside = viewed_sentence(sentence, viewed)
    assert inside.tokens[inside.spans[0].position] == "<link>"
    found = NBest.of([["where", "is", "<3>", "station"]], links=[[5, UNLINKED, 3, 2]])
    nbest = restored_nbest(found, inside, viewed)
    assert nbest.hypothesis(0) == ["where", "is", "<1>", "station"]
    assert nbest.alignment(0) == [2, UNLINKED, 1, 0]


def test_an_unknown_system_is_refused_with_the_choices(models):
    with pytest.raises(InputError, match="choose one of phrase"):
        Decoder(Bundle.open(models / "zh-en")).decode(Decoding("../phrase"), [])
