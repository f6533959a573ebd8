"""Extending a model, without its files."""

import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from typer.testing import CliRunner

from motet import Translator
from motet.cli import build_app
from motet.corpus import Example
from motet.training import AuxiliaryData, train
from motet.training.base import BaseModel
from motet.training.base_split import split_with_base
from motet.training.progress import Progress
from motet.training.recipe import recipe_for
from motet.training.reuse import base_weights
from motet.training_data.stored import TRAINING_DATA, StoredPair, StoredPairs
from motet_models.arrays.types import frozen
from motet_models.bundle import Bundle, Draft
from motet_models.parts import vocabularies
from motet_models.rescore.joint import JointModel, joint_logprobs
from motet_models.rescore.linked import VARIANTS, LinkedText, TextVariants
from motet_models.rescore.ngram_lexicon import NGRAM_LEXICON, NgramLexicon, predicted_matches
from motet_models.search.storage import set_weights, system_settings
from motet_shared.errors import InputError
from tests.corpus import dialogue_pairs, unseen_pairs
from tests.rules import table_of

PAIRS = dialogue_pairs(300)
CORPUS = [Example(chinese, (english,)) for chinese, english in PAIRS]
OPTIONS = {"decoders": "phrase", "dictionary": False, "lm-order": 4}
NEW = [
    Example("我喜欢西瓜。", ("I like watermelon.",)),
    Example("西瓜多少钱？", ("How much is the watermelon?",)),
    Example("他们不喜欢西瓜。", ("They don't like watermelon.",)),
    Example("谢谢。", ("Much obliged.",)),
]


class Notes(Progress):
    def __init__(self):
        self.text = ""

    def note(self, text):
        self.text += f"{text}\n"


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    extras = AuxiliaryData(
        ["I like tea."] * 3, [Example("熊猫", ("panda",))], licences={"terms.tsv": "CC0"}
    )
    options = OPTIONS | {"rescorer-models": True, "neural-passes": 1}
    folder = tmp_path_factory.mktemp("base")
    return train(CORPUS, "zh-en", folder, preset="quick", options=options, extras=extras)


def translated(model, *texts):
    with Translator(model) as translator:
        return translator.translate(texts, "zh", "en")


def exact_on_unseen(model):
    sources, references = zip(*unseen_pairs(50, PAIRS), strict=True)
    return sum(map(str.__eq__, translated(model, *sources), references))


@pytest.fixture(scope="module")
def extended(base, tmp_path_factory):
    return train(NEW, "zh-en", tmp_path_factory.mktemp("extended"), base=base.folder.parent.parent)


def test_an_extension_knows_the_new_pairs_and_all_that_its_base_did(base, extended):
    assert translated(extended, "你喜欢西瓜吗？") == ["Do you like watermelon?"]
    assert exact_on_unseen(extended) >= 0.9 * exact_on_unseen(base) > 33
    assert extended.origin == base.origin
    assert {("西瓜", "watermelon"), ("熊猫", "panda")} <= table_of(extended).keys()
    assert "further-lm" in system_settings(extended, "phrase").weights


def test_a_base_with_domain_features_is_tuned_afresh(base, tmp_path):
    shutil.copytree(base.folder.parent, tmp_path / "zh-en", symlinks=True)
    with Draft.revise(tmp_path, "zh-en") as older:
        set_weights(older, "phrase", {"corpus-1": 0.1})
        older.origin.recipe["domain-features"] = True
        extended = BaseModel.of(older, "zh-en")
        assert recipe_for("quick", extended.options(None, {})).lm_order == 4
        assert base_weights(SimpleNamespace(base=extended), "phrase") == {}
    assert base_weights(SimpleNamespace(base=BaseModel.of(base, "zh-en")), "phrase")


def test_a_new_pair_replaces_the_translations_of_its_sentence(base, extended):
    before, after = (
        [each.example for each in StoredPairs.of(one).everything] for one in (base, extended)
    )
    kept = [each for each in before if each.source != "谢谢。"]
    assert len(kept) < len(before)
    assert sorted(after) == sorted(kept + NEW)


@pytest.mark.parametrize("variant", [*VARIANTS, NGRAM_LEXICON])
def test_the_rescoring_networks_score_as_before_in_the_new_vocabulary(base, extended, variant):
    def score(model):
        source, target = vocabularies(model)
        given, words = (
            source.encode([["他们", "喜欢", "茶"]]),
            target.encode([["they", "like", "tea"]]),
        )
        text = frozen(LinkedText(given, np.arange(1), words, np.arange(3, dtype=np.int32)))
        if variant == NGRAM_LEXICON:
            return predicted_matches(model.load(variant, NgramLexicon), text).tolist()
        network = model.load(f"joint-{variant}", JointModel)
        return joint_logprobs(network, getattr(TextVariants(text), variant))

    assert vocabularies(extended)[1].words != vocabularies(base)[1].words
    assert score(extended) == score(base)


def test_a_model_that_does_not_store_its_text_is_extended_from_its_tables(base, tmp_path):
    shutil.copytree(base.folder.parent, tmp_path / "zh-en")
    with Draft.revise(tmp_path, "zh-en") as draft:
        draft.discard(TRAINING_DATA)
        draft.publish()
    model = train(NEW, "zh-en", tmp_path, base=tmp_path, progress=(notes := Notes()))
    assert "recovered" in notes.text
    assert "terms.tsv is lost" in notes.text
    assert Bundle.open(tmp_path / "zh-en").card.version == model.card.version
    assert translated(model, "你喜欢西瓜吗？") == ["Do you like watermelon?"]
    assert exact_on_unseen(model) >= exact_on_unseen(base) - 4


def test_a_base_that_cannot_be_extended_is_refused(base, tmp_path):
    with Draft.begin(tmp_path, "zh-en", "imported") as draft:
        draft.save("rules", [])
        draft.publish()
    for folder, pair, cause in (
        (tmp_path / "imported", "zh-en", "was imported, and has no corpus"),
        (tmp_path, "zh-en", "no zh-en model in"),
        (base.folder, "en-zh", "translates zh-en: give a base for en-zh"),
    ):
        with pytest.raises(InputError, match=cause):
            train(NEW, pair, tmp_path / "out", base=folder)
    assert not (tmp_path / "out").exists()


def stored(*sources):
    return [StoredPair(source, "old", source, "old") for source in sources]


def test_pairs_are_held_out_in_runs_and_none_is_lost():
    pairs = StoredPairs([stored("a", "b", "new 0")], [stored("c", "d")])
    base = BaseModel(None, pairs, [Example("c", ("old",))])
    new = [Example(f"New {number}", ("new",)) for number in range(400)]
    corpora, held, dev = split_with_base(base, [new], limit=1000, seed=0, fold=True)

    assert [each.source for each in corpora[1]] == ["a", "b", "d"]
    assert (held[1], dev[-1]) == (base.dev, base.dev[0])
    assert sorted(corpora[0] + held[0]) == sorted(new)
    assert sorted(held[0]) == sorted(dev[:-1])
    assert new[0] in corpora[0]  # the base knows it, so it would be no fair test
    numbers = {int(each.source[4:]) for each in held[0]}
    assert len(numbers) == 199
    assert sum(number + 1 not in numbers for number in numbers) <= 11


def test_the_command_extends_a_model_under_another_name(base, tmp_path):
    (tmp_path / "new.tsv").write_text("我喜欢西瓜。\tI like watermelon.\n", "utf-8")
    arguments = "train", "--pair", "zh-en", "--base", base.folder.parent, "--out", tmp_path
    arguments += "--corpus", tmp_path / "new.tsv", "--name", "fruit"
    result = CliRunner().invoke(build_app(), [*map(str, arguments)])
    assert result.exit_code == 0, result.exception
    model = Bundle.open(tmp_path / "fruit")
    assert result.stdout == f"Wrote {tmp_path / 'fruit'}, version {model.card.version}\n"
    assert translated(model, "我喜欢西瓜。") == ["I like watermelon."]
    with pytest.raises(InputError, match="translates zh-en: give en-zh another --name"):
        train(NEW, "en-zh", tmp_path, name="fruit")
