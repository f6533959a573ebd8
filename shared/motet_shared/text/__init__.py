"""Text to tokens and back. Training and serving share all of it."""


def target_tokens(code: str, text: str) -> list[str]:
    """A translation as lower-cased tokens, as decoders write it, with no span protected."""
    from motet_shared.languages import language  # imported late, to avoid a cycle

    return [token.lower() for _, token in language(code).target_tokens(text)]
