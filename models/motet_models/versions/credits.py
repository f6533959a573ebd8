"""`CREDITS.txt`, which says whose work a model holds, and on what terms it may be passed on."""

import re
from pathlib import Path

from motet_models.manifest import Origin

CREDITS = "CREDITS.txt"

_CREATIVE_COMMONS = re.compile(r"\bcc[ -](by(?:-nc)?(?:-sa|-nd)?)[ -](\d\.\d)(?: (fr)\b)?", re.I)
_CONDITIONS = {
    "by": "Keep this credit when you share the model.",
    "nc": "Commercial use is not allowed.",
    "sa": "Share alike: what the model holds of it may be shared only under the same licence.",
    "nd": "Adaptations of it may not be shared.",
}


def credits_text(origin: Origin) -> str:
    if not origin.resources:
        return "This model records no outside resource.\n"
    entries = ["This model adapts these resources, besides any text of whoever trained it."]
    for name, licence in origin.resources.items():
        entries.append("\n  ".join([f"{name}: {licence}", *_terms(licence)]))
    return "\n\n".join(entries) + "\n"


def write_credits(folder: Path, origin: Origin) -> None:
    (folder / CREDITS).write_text(credits_text(origin), "utf-8")


def _terms(licence: str) -> list[str]:
    """The address that a Creative Commons licence asks to be given, and its conditions."""
    if not (found := _CREATIVE_COMMONS.search(licence)):
        return []
    address = "/".join(filter(None, found.groups())).lower()
    conditions = (_CONDITIONS[each] for each in found[1].lower().split("-"))
    return [f"https://creativecommons.org/licenses/{address}/", *conditions]
