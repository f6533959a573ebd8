"""Finds how each family of pretrained translators is told which languages to use."""

import re
from collections.abc import Collection
from typing import Any

import langcodes

from motet_models.nmt.settings import NmtSettings
from motet_shared.errors import InputError
from motet_shared.languages import language

_MARIAN_TOKEN = re.compile(r">>(\w+)<<")
_M2M100_TOKEN = re.compile(r"__([a-z]{2,3})__")
_NLLB_TOKEN = re.compile(r"([a-z]{3}_[A-Z][a-z]{3})")
_SAME_LANGUAGE = 5
"""The distance, in langcodes' terms, up to which two tags differ at most in their region."""


def settings_for(config: Any, tokenizer: Any, source: str, target: str) -> NmtSettings:
    """Refuses a model that says that it is for other languages."""
    vocabulary = tokenizer.get_vocab()
    if config.model_type == "marian":
        has_tokens = any(map(_MARIAN_TOKEN.fullmatch, vocabulary))
        for code, own in ((source, tokenizer.source_lang), (target, tokenizer.target_lang)):
            _check_language(code, own)
        return NmtSettings((_token(_MARIAN_TOKEN, vocabulary, target),) if has_tokens else ())
    if config.model_type == "m2m_100":
        form = _NLLB_TOKEN if any(map(_NLLB_TOKEN.fullmatch, vocabulary)) else _M2M100_TOKEN
        first, second = ((_token(form, vocabulary, code),) for code in (source, target))
        return NmtSettings(source_start=first, target_start=second)
    usual = f"translate {language(source).name} to {language(target).name}:"
    prefix = t5_task(config, source, target).get("prefix", usual)
    return NmtSettings(tuple(tokenizer.tokenize(prefix.strip())))


def t5_task(config: Any, source: str, target: str) -> dict[str, str]:
    """Empty if the model does not say that it was trained on the pair."""
    tasks: dict[str, dict[str, str]] = getattr(config, "task_specific_params", None) or {}
    return tasks.get(f"translation_{source}_to_{target}", {})


def _check_language(code: str, own: str | None) -> None:
    """Marian's tokenizer may name one language, or a group, which proves nothing."""
    if not own or not langcodes.tag_is_valid(own) or len(langcodes.standardize_tag(own)) != 2:
        return
    if langcodes.tag_distance(code, own, ignore_script=True) > _SAME_LANGUAGE:
        raise InputError(f"the pretrained model has {own} where the pair has {code}: name another")


def _token(form: re.Pattern[str], vocabulary: Collection[str], code: str) -> str:
    """A token that names the script comes first: OPUS-MT's `cmn_Hans`, not its `cmn`."""
    tags = {match[1]: match[0] for match in map(form.fullmatch, sorted(vocabulary)) if match}
    valid = sorted(filter(langcodes.tag_is_valid, tags), key=lambda tag: "_" not in tag)
    if found := langcodes.closest_supported_match(code, valid, _SAME_LANGUAGE):
        return tags[found]
    raise InputError(f"the pretrained model has no token for the language {code}: name another")
