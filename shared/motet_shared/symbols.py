"""Placeholders and markers: the special tokens that stand for protected spans.

All are written in angle brackets, which tokenisers split off, so no user can type one.
"""


def placeholder(kind: str) -> str:
    """The source token for a span that decoders may move but not change, such as `<link>`."""
    return f"<{kind}>"


def is_placeholder(token: str) -> bool:
    return token.startswith("<") and token.endswith(">") and token[1:-1].isalpha()


def marker(position: int) -> str:
    """The output token for the span at a source position, such as `<3>`."""
    return f"<{position}>"


def marked_position(token: str) -> int | None:
    """The source position that a marker stands for, or None for any other token."""
    is_marker = token.startswith("<") and token.endswith(">") and token[1:-1].isdecimal()
    return int(token[1:-1]) if is_marker else None
