"""Motet's own network, against PyTorch, Transformers and CTranslate2."""

import ctranslate2
import numpy as np
import pytest
import torch
import transformers
from torch.nn import functional

from motet.nmt.batches import PADDING, Batch, Examples
from motet.nmt.export import export
from motet.nmt.layers import Dropout
from motet.nmt.loop import loss_gradient
from motet.nmt.muon import Muon
from motet.nmt.pretrained_encoder import PretrainedEncoder
from motet.nmt.transformer import Decoder, Encoder, Shape, Transformer
from motet.nmt.vocabulary import learn_subwords, subwords_of
from motet_models.arrays.ragged import Ragged
from motet_models.nmt.model import NmtModel
from motet_models.nmt.settings import NmtSettings
from tests.motet.nmt import toy

CPU = torch.device("cpu")
WORDS = ["<unk>", "<s>", "</s>", *"abcdefghijklmnopq"]


def random_examples(count):
    random = np.random.default_rng(0)
    source, target = (
        Ragged.of([[*random.integers(3, 20, random.integers(1, 30)), 2] for _ in range(count)])
        for _ in range(2)
    )
    return Examples(source, target, np.ones(count, np.float32))


def new_model(frozen=0):
    torch.manual_seed(0)
    encoder = Encoder(len(WORDS), Shape(2, 48, 4, 64), frozen)
    return Transformer(encoder, Decoder(len(WORDS), Shape(2, 32, 2, 64), 48))


def test_ctranslate2_gives_the_same_probabilities(tmp_path):
    model, examples = new_model().eval(), random_examples(8)
    batch = examples.batch(np.arange(8), CPU)
    expected = -functional.cross_entropy(model(batch), batch.labels, reduction="none").detach()
    export(model, WORDS, WORDS, tmp_path)
    sources, targets = (
        [[WORDS[id] for id in side.row(row)] for row in range(8)] for side in examples[:2]
    )
    translator = ctranslate2.Translator(str(tmp_path), compute_type="float32")
    results = translator.score_batch(sources, [each[:-1] for each in targets])
    assert np.concatenate([each.log_probs for each in results]) == pytest.approx(expected, abs=0.06)


def test_a_model_that_prefers_spaces_still_gives_some_text(tmp_path):
    tokenizer = learn_subwords(["a b c d e"], [], 0)
    words, shape = subwords_of(tokenizer), Shape(1, 32, 2, 64)
    model = Transformer(Encoder(len(words), shape), Decoder(len(words), shape, 32))
    model.decoder.output_bias.data[[words.index("▁"), words.index("</s>")]] = 30
    export(model, words, words, tmp_path)
    for side in ("source", "target"):
        tokenizer.save(str(tmp_path / f"{side}.tokenizer.json"))
    [[best, *_]] = NmtModel(tmp_path, NmtSettings(beam=2), is_spaced=True).translate(["a"])
    assert best.text.strip()


@pytest.mark.parametrize("config", [transformers.BertConfig, transformers.XLMRobertaConfig])
def test_a_pretrained_encoder_gives_the_states_that_transformers_does(tmp_path, config):
    pretrained = PretrainedEncoder(toy.encoder(tmp_path, config, spread=0.2))
    subwords = pretrained.subwords(str.isalpha)
    encoder = pretrained.encoder(subwords, torch.zeros(1, 48), 1, 1).eval()
    own = torch.tensor([[1, 9, 5, 30, 2]])
    ids = torch.tensor([[pretrained.tokenizer.token_to_id(subwords[at]) for at in own[0]]])
    expected = transformers.AutoModel.from_pretrained(tmp_path)(ids, output_hidden_states=True)
    states = encoder(own, torch.zeros(1, 1, 1, 5))
    assert torch.allclose(states, expected.hidden_states[2], atol=1e-3)


@pytest.mark.parametrize("room", [1 << 20, 30_000])
def test_cached_states_equal_computed_ones_in_any_batch(monkeypatch, room):
    monkeypatch.setattr("motet.nmt.state_cache._BYTES", room)
    model, examples = new_model(frozen=1), random_examples(12)
    model(examples.batch(np.arange(6), CPU))
    batch = examples.batch(np.array([9, 2, 4, 11]), CPU)
    assert torch.allclose(model(batch), model.eval()(batch), atol=1e-5)


def test_the_loss_gradient_is_autograds():
    logits = torch.randn(3, 7, requires_grad=True)
    batch = Batch(None, torch.tensor([[1, 6], [3, PADDING]]))
    functional.cross_entropy(logits, batch.labels, reduction="sum", label_smoothing=0.1).backward()
    assert torch.allclose(loss_gradient(logits, batch, 0.1), logits.grad, atol=1e-6)


def test_a_pass_takes_each_example_once_and_the_others_by_their_chance():
    examples = random_examples(2000)
    examples.chances[1000:] = 0.25
    steps = examples.steps(800, np.random.default_rng(0))
    rows = np.sort(np.concatenate([rows for chunks in steps for rows in chunks]))
    assert rows[:1000].tolist() == [*range(1000)]
    assert 200 < len(set(rows[1000:])) == len(rows[1000:]) < 300


def test_dropout_keeps_the_mean_and_differs_each_time():
    dropout = Dropout()
    dropout.rate = 0.2
    first, second = map(dropout, torch.ones(2, 100_000))
    assert (first.mean(), (first == 0).float().mean()) == pytest.approx((1, 0.2), abs=0.01)
    assert not torch.equal(first, second)


@pytest.mark.parametrize("shape", [(16, 64), (64, 16)])
def test_muons_update_is_nearly_the_gradients_orthogonal_factor(shape):
    torch.manual_seed(0)
    matrix = torch.zeros(shape, requires_grad=True)
    matrix.grad = (gradient := torch.randn(shape) * 100).clone()
    Muon([{"params": [matrix], "lr": 1.0}], 0.0, torch.float32).step()
    left, _, right = torch.linalg.svd(gradient, full_matrices=False)
    assert functional.cosine_similarity(-matrix.flatten(), (left @ right).flatten(), 0) > 0.97
    assert float(matrix.detach().square().mean().sqrt()) == pytest.approx(0.2, rel=0.2)
