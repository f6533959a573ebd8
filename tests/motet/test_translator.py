import asyncio

import pytest

from motet import InputError, Translator
from motet_shared.nbest import NBest


@pytest.fixture(scope="module")
def translator(models):
    with Translator(models) as translator:
        yield translator


def test_one_text_or_many(translator):
    assert translator.translate("谢谢。", "zh", "en") == "Thank you."
    assert translator.translate(iter(["Hello.", ""]), "en", "zh", "fast") == ["你好。", ""]


def test_it_works_inside_a_running_loop(translator):
    async def as_in_a_notebook():
        return translator.translate("谢谢。", "zh", "en")

    assert asyncio.run(as_in_a_notebook()) == "Thank you."


def test_known_lists_are_not_made_again(translator):
    strategy = translator.card("zh", "en").strategies["pool"]
    [document] = translator.prepare("zh-en", ["谢谢。"])
    known = {"phrase": NBest.of([["given"]])}
    [lists] = translator.lists("zh-en", strategy, document.sentences, [known])
    assert lists["phrase"] is known["phrase"]
    assert {"btg-bound", strategy.steps[-1].output} <= lists.keys()


def test_a_lone_surrogate_is_refused(translator):
    with pytest.raises(InputError, match="surrogate"):
        translator.translate("\ud800", "zh", "en")


def test_a_closed_translator_says_so(models):
    translator = Translator(models)
    translator.close()
    with pytest.raises(InputError, match="closed"):
        translator.translate("谢谢。", "zh", "en")
