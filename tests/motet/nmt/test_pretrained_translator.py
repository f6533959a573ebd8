"""Each family of pretrained models. Only T5 comes from the hub: the others are made here."""

import os

import pytest
import torch
import transformers

from motet import Translator
from motet.nmt.hub import fetch_model
from motet.nmt.loop import Trainer
from motet.nmt.pretrained_translator import PretrainedTranslator, check_translator
from motet.nmt.processes import Processes
from motet.nmt.texts import NmtTexts
from motet.training import import_pretrained
from motet_models.bundle import Bundle
from motet_models.nmt.model import NmtModel
from motet_shared.errors import InputError
from motet_shared.text.parallel import mask_pairs
from tests.commands import run_motet, running_motet
from tests.motet.nmt import toy
from tests.requirements import require

T5 = "google-t5/t5-small"


@pytest.mark.parametrize(
    ("family", "languages", "start"),
    [
        (toy.marian, {}, ">>cmn_Hans<< "),
        (toy.m2m100, {"src_lang": "en", "tgt_lang": "zh"}, ""),
        (toy.nllb, {"src_lang": "eng_Latn", "tgt_lang": "zho_Hans"}, ""),
    ],
)
def test_a_fine_tuned_model_is_served_as_transformers_would_run_it(
    tmp_path, family, languages, start
):
    folder = family(tmp_path / "model")
    pairs = mask_pairs("en-zh", [(english, chinese) for chinese, english in toy.PAIRS])
    translator = PretrainedTranslator(folder, "en-zh", NmtTexts(pairs, pairs[:20], [], [], [], []))
    job = translator.job(seconds=600, seed=0)
    schedule = job.schedule._replace(passes=8, learning_rate=0.01, step_tokens=800)
    job = job._replace(schedule=schedule)
    with Processes.join() as processes:
        Trainer(job, processes).run(None, print)

    source, target = "Where is the station?", "车站在哪里？"
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **languages)
    encoded = tokenizer([start + source], text_target=[target], return_tensors="pt")
    with torch.no_grad():
        logprobs = job.model.model(**encoded).logits[0].log_softmax(-1)
    labels = encoded["labels"][0]
    expected = logprobs[range(len(labels)), labels][bool(languages) :]

    (served := tmp_path / "served").mkdir()
    model = NmtModel(served, translator.export(served), is_spaced=False)
    [[right, wrong]] = model.likelihoods([(source, [target, "我们喜欢茶。"])])
    assert right == pytest.approx((float(expected.sum()), len(expected)), rel=0.1, abs=0.1)
    assert right.logprob > wrong.logprob
    assert "在哪里" in model.translate([source])[0][0].text


def test_a_model_for_other_languages_is_refused(tmp_path):
    with pytest.raises(InputError, match="has eng where the pair has de"):
        check_translator(toy.marian(tmp_path / "marian"), "de-zh", is_tuned=True)
    with pytest.raises(InputError, match="no token for the language tlh"):
        check_translator(toy.m2m100(tmp_path / "m2m100"), "en-tlh", is_tuned=True)
    with pytest.raises(InputError, match="an encoder goes in"):
        import_pretrained(str(toy.encoder(tmp_path / "encoder")), "en-zh", tmp_path / "out")
    with pytest.raises(InputError, match=r"lacks config\.json"):
        import_pretrained(str(tmp_path), "en-zh", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    try:
        fetch_model(T5, "")
    except InputError as error:
        require(False, str(error))
    folder = tmp_path_factory.mktemp("german")
    training = run_motet("train", "--pair", "en-de", "--pretrained", T5, "--out", folder)
    assert training.returncode == 0, training.stderr
    assert "licence is apache-2.0" in training.stderr
    return folder


def test_one_command_adds_a_pair_and_a_server_needs_no_pytorch(german, tmp_path):
    for module in ("torch", "transformers"):
        (tmp_path / f"{module}.py").write_text("raise ImportError")
    paths = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    with running_motet("serve", "--models", german, PYTHONPATH=paths) as server:
        request = {"q": "The house is very small.", "source": "en", "target": "de"}

        def translate(**fields):
            return server.client.post("/translate", json=request | fields).json()["translatedText"]

        assert translate() == translate(explain=True, speech=True) == "Das Haus ist sehr klein."
        pairs = [["The house is very small.", "Das Haus ist winzig."]]
        server.client.post(
            "/memories/own/pairs", json={"source": "en", "target": "de", "pairs": pairs}
        )
        assert translate(memory="own") == "Das Haus ist winzig."
        assert "Garten" in translate(memory="own", q="The garden is very small.")
    assert Bundle.open(german / "en-de").origin.resources == {T5: "apache-2.0"}


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("See https://example.com/a?b={1} for the 3 rooms 😀", ["https://example.com/a?b=", "😀"]),
        ("My room is on the 15th floor, and it costs $45.50.", ["Zimmer", "15", "45.50"]),
        ("Where is the spa?", ["Wohlfühlbereich"]),
        ("Please call 王明 and Иван tomorrow.", ["王明", "Иван", "morgen"]),
        ("We saw the old town, " * 60 + "and then we went home.", ["Hause"]),
    ],
)
def test_nothing_is_lost_that_the_model_cannot_spell(german, text, kept):
    with Translator(german) as translator:
        translated = translator.translate(text, "en", "de", glossary={"spa": "Wohlfühlbereich"})
    assert [each for each in kept if translated.count(each) != 1] == []


def test_t5_is_refused_for_a_pair_that_it_was_not_trained_on(german, tmp_path):
    with pytest.raises(InputError, match="not trained on de-en"):
        import_pretrained(T5, "de-en", tmp_path)
