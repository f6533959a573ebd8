"""The keys that stand for insets between `prepare` and `finish`. No user or engine may see one."""

import re
from collections.abc import Iterator, Mapping
from hashlib import blake2b
from itertools import count

INSET_KEY = re.compile(r"\{[0-9a-f]{16}_\d+\}")


def inset_keys(text: str) -> Iterator[str]:
    """They have the text's digest in them, so the text cannot hold one."""
    digest = blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
    for number in count():
        yield f"{{{digest}_{number}}}"


def with_insets(text: str, insets: Mapping[str, str]) -> str:
    return INSET_KEY.sub(lambda key: insets.get(key[0], key[0]), text) if insets else text
