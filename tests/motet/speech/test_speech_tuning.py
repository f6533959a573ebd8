import shutil

from motet import Translator
from motet.corpus import Example
from motet.speech.dev import SpokenExample
from motet.speech.end_to_end import fit_paths
from motet.speech.tuning import tune_speech
from motet.training import train
from motet_models.bundle import Draft
from motet_models.speech.paths import PATH_WEIGHTS
from motet_shared.speech import Recognized, SpeechOptions, Utterance
from tests.corpus import dialogue_pairs


def heard(text):
    """This recogniser hears "quay" for "tea", and its `odd` score is the one to trust."""
    words = text.lower().strip(".?!").replace(",", "").replace("tea", "quay")
    wrong = Recognized(words.replace(" ", " not ", 1), {"am": 0.0, "odd": -1.0})
    return Utterance((wrong, Recognized(words, {"am": -6.0, "odd": 0.0})))


def test_tuning_learns_a_recogniser(models, tmp_path):
    shutil.copytree(models / "en-zh", tmp_path / "en-zh")
    dev = [SpokenExample(heard(en), en, (zh,)) for zh, en in dialogue_pairs(150, seed=3)]
    with Draft.revise(tmp_path, "en-zh") as draft:
        tune_speech(draft, [], dev, 0, print)
        tuned = draft.publish()
    with Translator(models) as before, Translator(tuned) as after:
        said = heard("We like tea.")
        assert before.normalize(said, "en", "zh")[0].text != "We like tea."
        assert after.normalize(said, "en", "zh")[0].text == "We like tea."
        end_to_end = SpeechOptions(rerank="end-to-end")
        assert after.translate(said, "en", "zh", speech=end_to_end) == "我们喜欢茶。"


def test_tuning_learns_which_score_of_a_lattice_to_trust(models, tmp_path):
    def lattice(text):
        """Both words translate, and the sum of the scores prefers the wrong one."""
        other = {"tea": "coffee", "coffee": "tea"}
        nodes = [
            ((word, {"am": -2, "odd": 0}, 1), (other.get(word, word), {"am": 0, "odd": -1}, 1))
            for word in text.lower().strip(".?!").replace(",", "").split()
        ]
        return Utterance.of_lattice(repr(tuple(nodes)))

    shutil.copytree(models / "en-zh", tmp_path / "en-zh")
    dev = [SpokenExample(lattice(en), en, (zh,)) for zh, en in dialogue_pairs(150, seed=3)]
    with Draft.revise(tmp_path, "en-zh") as draft:
        draft.save(PATH_WEIGHTS, fit_paths(draft, dev, 0))
        tuned = draft.publish()
    heard = [lattice("We like tea."), lattice("We like coffee.")]
    with Translator(models) as before, Translator(tuned) as after:
        chosen = [
            [each.source_text for each in translator.translations(heard, "en", "zh")]
            for translator in (before, after)
        ]
    assert chosen == [["We like coffee.", "We like tea."], ["We like tea.", "We like coffee."]]


def test_marks_are_still_added_for_other_strategies_if_implicit_ones_win(tmp_path, monkeypatch):
    monkeypatch.setattr("motet.speech.tuning.MARGIN", -100)
    corpus = [Example(en, (zh,)) for zh, en in dialogue_pairs(200)]
    options = {"decoders": "phrase,phrase@unpunctuated", "dictionary": False}
    model = train(corpus[20:], "en-zh", tmp_path, dev=corpus[:20], preset="quick", options=options)
    assert model.card.strategies["speech"] == model.card.strategies["phrase@unpunctuated"]
    with Translator(model) as translator:
        assert translator.normalize("we like tea", "en", "zh")[0].text == "We like tea."
        assert translator.translate("we like tea", "en", "zh", speech=True) == "我们喜欢茶。"
