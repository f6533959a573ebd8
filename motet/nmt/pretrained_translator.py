"""A translation model from Hugging Face, to fine-tune or to serve as it is."""

import shutil
import warnings
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from ctranslate2.converters import TransformersConverter
from msgspec.structs import replace
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer, PreTrainedModel

from motet.nmt.batches import PADDING, Batch, Examples
from motet.nmt.language_tokens import settings_for, t5_task
from motet.nmt.loop import Schedule, TrainingJob
from motet.nmt.start import unmasked
from motet.nmt.texts import NmtTexts
from motet_models.arrays.ragged import Ragged
from motet_models.nmt.placeholders import unused_codes
from motet_models.nmt.settings import NmtSettings
from motet_models.nmt.subwords import (
    SENTENCEPIECE_SUFFIX,
    TOKENIZERS_SUFFIX,
    Subwords,
    can_copy,
    load_subwords,
)
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair
from motet_shared.text.parallel import MaskedPair

_MODEL_TYPES = ("marian", "m2m_100", "t5", "mt5")
"""NLLB has M2M100's type."""
_LONGEST_EXAMPLE = 160
_MOST_PASSES = 3
_STEP_TOKENS = 3000


def check_translator(folder: Path, pair: str, is_tuned: bool) -> NmtSettings:
    """Refuses a model that cannot translate the pair, without loading its weights."""
    config, languages = AutoConfig.from_pretrained(folder), parse_pair(pair)
    if config.model_type not in _MODEL_TYPES:
        raise InputError(
            f"--pretrained takes a Marian, M2M100, NLLB or T5 model, not {config.model_type}: "
            "an encoder goes in --set neural-encoder=NAME"
        )
    if "t5" in config.model_type and not (is_tuned or t5_task(config, *languages)):
        raise InputError(f"this T5 model was not trained on {pair}: give a --corpus to teach it")
    return settings_for(config, _load_tokenizer(folder), *languages)


def _load_tokenizer(folder: Path) -> Any:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Recommended: pip install sacremoses")  # it is not used
        tokenizer = AutoTokenizer.from_pretrained(folder)
    # M2M100's language tokens may be outside the vocabulary, where the converter misses them.
    tokenizer.add_tokens([*getattr(tokenizer, "lang_token_to_id", ())], special_tokens=True)
    return tokenizer


class _Converter(TransformersConverter):  # type: ignore[misc]
    """Converts a model that is in memory."""

    def __init__(self, folder: Path, model: PreTrainedModel, tokenizer: Any) -> None:
        super().__init__(str(folder))
        self._model, self._tokenizer = model, tokenizer

    def load_model(self, *arguments: Any, **options: Any) -> PreTrainedModel:
        return self._model

    def load_tokenizer(self, *arguments: Any, **options: Any) -> Any:
        return self._tokenizer


class _Logits(nn.Module):
    """Gives a Transformers model the interface of the training loop."""

    def __init__(self, model: PreTrainedModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, batch: Batch) -> Tensor:
        config = self.model.config
        source, target = (
            side.masked_fill(side == PADDING, config.pad_token_id)
            for side in (batch.source, batch.target)
        )
        previous = nn.functional.pad(target[:, :-1], (1, 0), value=config.decoder_start_token_id)
        # The output layer is the largest, so it is spared the padding.
        head, is_token = self.model.get_output_embeddings(), batch.target != PADDING
        with head.register_forward_pre_hook(lambda _, inputs: inputs[0][is_token]):
            logits: Tensor = self.model(
                source, batch.source != PADDING, decoder_input_ids=previous, use_cache=False
            ).logits
        return logits


class PretrainedTranslator:
    """It sees each span in its final wording, in training as in use."""

    def __init__(self, folder: Path, pair: str, texts: NmtTexts | None) -> None:
        self._settings, self._texts = check_translator(folder, pair, bool(texts)), texts
        self._folder, self._tokenizer = folder, _load_tokenizer(folder)
        # Fused attention is slow on a CPU in bf16. A few passes need no dropout.
        self._model = AutoModelForSeq2SeqLM.from_pretrained(
            folder, dtype=torch.float32, attn_implementation="eager"
        )
        for module in self._model.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0
            for rate in ("dropout", "layerdrop"):
                if isinstance(getattr(module, rate, None), float):
                    setattr(module, rate, 0.0)
        # Embeddings stay as they are. CTranslate2 relies on Marian's padding row being zero.
        for embeddings in (self._model.get_input_embeddings(), self._model.get_output_embeddings()):
            embeddings.requires_grad_(False)

    def job(self, seconds: float, seed: int) -> TrainingJob:
        assert self._texts
        examples = self._encode(self._texts.corpus)
        frame = len(self._settings.source_start) + len(self._settings.source_end)
        sources = examples.source.lengths - frame
        targets = examples.target.lengths - len(self._settings.target_start) - 1
        self._settings = replace(self._settings, length_ratio=float(targets.sum() / sources.sum()))
        # T5's weights are about ten times the size of the others'.
        rate = 1e-3 if "t5" in self._model.config.model_type else 1e-4
        schedule = Schedule(seconds, _MOST_PASSES, _STEP_TOKENS, rate)
        dev = self._encode(self._texts.dev)
        return TrainingJob(_Logits(self._model), examples, dev, schedule, seed)

    def export(self, folder: Path) -> NmtSettings:
        converter = _Converter(self._folder, self._model, self._tokenizer)
        converter.convert(str(folder), quantization="int8", force=True)
        self._save_subwords(folder)
        return self._settings

    def _save_subwords(self, folder: Path) -> None:
        tokenizer = self._tokenizer
        files = getattr(tokenizer, "spm_files", None) or [getattr(tokenizer, "spm_file", None)] * 2
        for side, file in zip(("source", "target"), files, strict=True):
            if file:
                shutil.copyfile(file, folder / f"{side}{SENTENCEPIECE_SUFFIX}")
            else:
                tokenizer.backend_tokenizer.save(str(folder / f"{side}{TOKENIZERS_SUFFIX}"), False)

    def _encode(self, pairs: Sequence[MaskedPair]) -> Examples:
        """Splits texts with the code that will serve them, so that the two cannot differ."""
        with TemporaryDirectory() as scratch:
            self._save_subwords(Path(scratch))
            source, target = (load_subwords(Path(scratch), side) for side in ("source", "target"))
        settings, ids = self._settings, self._tokenizer.convert_tokens_to_ids
        texts = [unmasked(pair, _wordings(pair, source, target)) for pair in pairs]
        # A target that the model cannot spell would teach it to write the unknown token.
        texts = [text for text in texts if target.can_write(text.target)]
        if len(texts) < len(pairs) / 2:
            raise InputError(
                "the pretrained model's vocabulary cannot spell most of the corpus's "
                "translations: name one that knows the target language"
            )
        end = self._tokenizer.eos_token
        sources = [
            ids([*settings.source_start, *source.split(text.source), *settings.source_end])
            for text in texts
        ]
        targets = [ids([*settings.target_start, *target.split(text.target), end]) for text in texts]
        examples = Examples(Ragged.of(sources), Ragged.of(targets), np.ones(len(texts), np.float32))
        return examples.within(_LONGEST_EXAMPLE)


def _wordings(pair: MaskedPair, source: Subwords, target: Subwords) -> list[str]:
    texts = [span.text for span in pair.spans]
    is_copied = can_copy(texts, source, target)
    return texts if is_copied else [*islice(unused_codes(pair.source), len(texts))]
