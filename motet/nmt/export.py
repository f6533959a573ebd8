"""Writes Motet's own Transformer in CTranslate2's format, in int8."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from ctranslate2 import specs
from torch import nn

from motet.nmt.layers import DecoderLayer, EncoderLayer
from motet.nmt.transformer import Decoder, Encoder, Transformer

_GELU = specs.Activation.GELU


@torch.no_grad()
def export(model: Transformer, source: Sequence[str], target: Sequence[str], folder: Path) -> None:
    """`source` and `target` are the vocabularies. The source's starts with its unknown token."""
    spec = specs.TransformerSpec(_encoder(model.encoder), _decoder(model.decoder))
    spec.register_source_vocabulary(["<unk>", *source[1:]])
    spec.register_target_vocabulary(list(target))
    spec.config.layer_norm_epsilon = model.decoder.norm.eps
    spec.validate()
    spec.optimize("int8")
    spec.save(str(folder))


def _encoder(encoder: Encoder) -> Any:
    shape = encoder.shape
    spec = specs.TransformerEncoderSpec(
        shape.layers, shape.heads, pre_norm=False, activation=_GELU, layernorm_embedding=True
    )
    _set_inputs(spec, spec.embeddings[0], encoder, encoder.norm)
    for layer_spec, layer in zip(spec.layer, encoder.layers, strict=True):
        assert isinstance(layer, EncoderLayer)
        _set_layer(layer_spec, layer)
    return spec


def _decoder(decoder: Decoder) -> Any:
    shape = decoder.shape
    spec = specs.TransformerDecoderSpec(
        shape.layers, shape.heads, activation=_GELU, layernorm_embedding=True
    )
    _set_inputs(spec, spec.embeddings, decoder, decoder.embedding_norm)
    _set_norm(spec.layer_norm, decoder.norm)
    spec.projection.weight, spec.projection.bias = decoder.words.weight, decoder.output_bias
    for layer_spec, layer in zip(spec.layer, decoder.layers, strict=True):
        assert isinstance(layer, DecoderLayer)
        _set_layer(layer_spec, layer)
        cross, linears = layer.cross_attention, layer_spec.attention.linear
        _set_linear(linears[0], cross.query)
        _set_linear(linears[1], cross.key, cross.value)
        _set_linear(linears[2], cross.output)
        _set_norm(layer_spec.attention.layer_norm, layer.cross_attention_norm)
    return spec


def _set_inputs(spec: Any, embeddings: Any, stack: Encoder | Decoder, norm: nn.LayerNorm) -> None:
    spec.scale_embeddings = False
    embeddings.weight, spec.position_encodings.encodings = (
        stack.words.weight,
        stack.positions.weight,
    )
    _set_norm(spec.layernorm_embedding, norm)


def _set_layer(spec: Any, layer: EncoderLayer | DecoderLayer) -> None:
    attention, linears = layer.attention, spec.self_attention.linear
    _set_linear(linears[0], attention.query, attention.key, attention.value)
    _set_linear(linears[1], attention.output)
    _set_norm(spec.self_attention.layer_norm, layer.attention_norm)
    _set_linear(spec.ffn.linear_0, layer.feed_forward[0])
    _set_linear(spec.ffn.linear_1, layer.feed_forward[-1])
    _set_norm(spec.ffn.layer_norm, layer.feed_forward_norm)


def _set_linear(spec: Any, *fused: Any) -> None:
    spec.weight = torch.cat([linear.weight for linear in fused])
    spec.bias = torch.cat([linear.bias for linear in fused])


def _set_norm(spec: Any, norm: nn.LayerNorm) -> None:
    spec.gamma, spec.beta = norm.weight, norm.bias
