"""Extending a model that has the system `neural`."""

from motet import Translator
from motet.corpus import Example
from motet.nmt import new_translator
from motet.nmt.transformer import Shape
from motet.training import train
from motet.training.progress import Progress
from motet_models.nmt.settings import FOLDER_PART
from tests.corpus import dialogue_pairs

CORPUS = [Example(chinese, (english,)) for chinese, english in dialogue_pairs(60)]
NEW = [Example("我喜欢西瓜。", ("I like watermelon.",))]
BRIEFLY = {"neural-minutes": 0.01}
OPTIONS = {"decoders": "phrase,neural", "neural-encoder": "none", "dictionary": False} | BRIEFLY


def neural_files(model):
    return {file: sha for file, sha in model.manifest.checksums.items() if FOLDER_PART in file}


def test_it_is_kept_unless_asked_for_again(tmp_path, monkeypatch):
    for shape in ("_SCRATCH_ENCODER", "_DECODER"):
        monkeypatch.setattr(new_translator, shape, Shape(1, 64, 4, 128))
    monkeypatch.setattr(new_translator, "_MOST_PASSES", 1)
    base = train(CORPUS, "zh-en", tmp_path, dev=CORPUS[:4], preset="quick", options=OPTIONS)
    notes, progress = [], Progress()
    progress.note = notes.append

    kept = train(NEW, "zh-en", tmp_path, name="kept", base=base, progress=progress)
    assert neural_files(kept) == neural_files(base) != {}
    assert any("has not learnt the new pairs" in note for note in notes)
    assert kept.card.strategies.keys() == base.card.strategies.keys()
    with Translator(kept) as translator:
        assert translator.translate("我喜欢西瓜。", "zh", "en", "phrase") == "I like watermelon."

    again = train(NEW, "zh-en", tmp_path, name="again", base=kept, options=BRIEFLY)
    assert neural_files(again).keys() == neural_files(base).keys()
    assert neural_files(again) != neural_files(base)
