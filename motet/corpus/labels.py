"""The language or role that a heading, a key or a language tag names."""

import re
from functools import lru_cache

from motet_shared.languages import resolve_language
from motet_shared.languages.catalogue import CATALOGUE

SOURCE, TARGET = "source", "target"

_ROLES = dict.fromkeys(("source", "src", "original", "text", "sentence", "原文"), SOURCE)
_ROLES |= dict.fromkeys(("target", "tgt", "trg", "translation", "reference", "ref", "译文"), TARGET)
_ROLES |= dict.fromkeys(("translations", "references"), TARGET)
_QUALIFIERS = ("simplified", "traditional", "1", "2", "3", "4")
_NAMES = {name.lower(): code for code, (name, _) in CATALOGUE.items()}
_NAMES |= dict.fromkeys(("中文", "汉语", "简体中文", "繁體中文"), "zh") | {
    "英文": "en",
    "英语": "en",
}
_LOCALE_SUFFIX = re.compile(r"(?<=\w)(\.utf-?8|\.gb\w+|@\w+)$")
_BRACKETED = re.compile(r"[(（].*")
_SENTENCE_MARK = re.compile(r"[!?。！？]|\.$")
_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8}){0,3}")
_LONGEST_LABEL = 60


@lru_cache(1024)
def read_label(label: str) -> str:
    """The language of `zh-CN`, `zho`, `English (US)` or `text_en`, or the role of `source_text`.

    It is empty for any other text. Only a tag's first part is a language: `ca-ES` is Catalan.
    """
    label = _LOCALE_SUFFIX.sub("", label.strip().lower())
    if len(label) > _LONGEST_LABEL or _SENTENCE_MARK.search(label):
        return ""
    if code := _NAMES.get(_BRACKETED.sub("", label).strip()):
        return code
    words = [word for word in re.findall(r"[^\W_]+", label) if word not in _QUALIFIERS]
    others = [word for word in words if word not in _ROLES]
    if others:
        tag = "-".join([_NAMES.get(others[0], others[0]), *others[1:]])
        is_joined = others[0] in _NAMES or tag in label.replace("_", "-")  # `it is` is no tag
        return _language_of(tag) if is_joined and _TAG.fullmatch(tag) else ""
    roles = {_ROLES[word] for word in words}
    return TARGET if TARGET in roles else SOURCE if roles else ""


def _language_of(tag: str) -> str:
    import langcodes

    is_known = tag in ("zt", "zh-chs", "zh-cht")  # LibreTranslate's and Microsoft's own codes
    return resolve_language(tag) if is_known or langcodes.tag_is_valid(tag) else ""
