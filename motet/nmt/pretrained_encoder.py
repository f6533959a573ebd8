"""Takes the lower layers of a pretrained BERT-shaped encoder, for the subwords that are needed."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoTokenizer

from motet.nmt.transformer import MAX_POSITIONS, Encoder, Shape
from motet_shared.errors import InputError

_MODEL_TYPES = ("bert", "roberta", "xlm-roberta")
_LAYER_NAMES = {
    "attention.query": "attention.self.query",
    "attention.key": "attention.self.key",
    "attention.value": "attention.self.value",
    "attention.output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "feed_forward.0": "intermediate.dense",
    "feed_forward.2": "output.dense",
    "feed_forward_norm": "output.LayerNorm",
}
"""Transformers' name for each part of a layer."""


def check_encoder(folder: Path) -> None:
    if (kind := AutoConfig.from_pretrained(folder).model_type) not in _MODEL_TYPES:
        raise InputError(
            f"the encoder is of the type {kind}: name one of {', '.join(_MODEL_TYPES)}, "
            "or give a translation model as --pretrained"
        )


class PretrainedEncoder:
    def __init__(self, folder: Path) -> None:
        self._model = AutoModel.from_pretrained(folder, dtype=torch.float32).requires_grad_(False)
        tokenizer = AutoTokenizer.from_pretrained(folder)
        self.tokenizer: Tokenizer = tokenizer.backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.unknown: str = tokenizer.unk_token
        self.start, self.end = tokenizer.convert_ids_to_tokens(tokenizer("")["input_ids"])

    def subwords(self, is_needed: Callable[[str], object]) -> list[str]:
        """The unknown token, the start and the end, and then the needed ones in a fixed order."""
        needed = sorted(filter(is_needed, self.tokenizer.get_vocab()))
        return [*dict.fromkeys((self.unknown, self.start, self.end, *needed))]

    def embed(self, texts: Sequence[str]) -> Tensor:
        """For each text, the mean embedding of its subwords, at the length of a single one."""
        table = self._model.embeddings.word_embeddings.weight
        blank = self.tokenizer.token_to_id("▁")
        encodings = self.tokenizer.encode_batch(list(texts), add_special_tokens=False)
        ids = ([id for id in each.ids if id != blank] or [0] for each in encodings)
        return torch.stack([table[each].sum(0) / len(each) ** 0.5 for each in ids])

    def encoder(self, subwords: Sequence[str], added: Tensor, frozen: int, trained: int) -> Encoder:
        """Its vocabulary is `subwords`, and then one token for each `added` embedding."""
        config, embeddings = self._model.config, self._model.embeddings
        layers = min(frozen + trained, config.num_hidden_layers)
        sizes = config.hidden_size, config.num_attention_heads, config.intermediate_size
        shape, frozen = Shape(layers, *sizes), max(layers - trained, 1)
        encoder = Encoder(len(subwords) + len(added), shape, frozen)
        known = embeddings.word_embeddings.weight[[*map(self.tokenizer.token_to_id, subwords)]]
        first = 0 if config.model_type == "bert" else config.pad_token_id + 1
        positions = embeddings.position_embeddings.weight[first : first + MAX_POSITIONS]
        encoder.words.weight.data = torch.cat((known, added))
        encoder.positions.weight.data = positions + embeddings.token_type_embeddings.weight[0]
        encoder.norm.load_state_dict(embeddings.LayerNorm.state_dict())
        for layer, pretrained in zip(encoder.layers, self._model.encoder.layer, strict=False):
            for own, other in _LAYER_NAMES.items():
                weights = pretrained.get_submodule(other).state_dict()
                layer.get_submodule(own).load_state_dict(weights)
        return encoder
