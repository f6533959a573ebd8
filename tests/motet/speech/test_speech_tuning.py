import shutil

from motet import Translator
from motet.speech.dev import SpokenExample
from motet.speech.tuning import tune_speech
from motet_models.bundle import Draft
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
