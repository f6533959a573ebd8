"""Which built-in decoders need trees, and how to install a parser."""

SOURCE_TREE_DECODERS = frozenset({"btg-lar", "btg-unibrack", "treelet"})
TARGET_TREE_DECODERS = frozenset({"dep-btg", "dep-hiero", "ghkm"})
"""These need a parser in training only."""


def parsed_languages(system: str, pair: str) -> list[str]:
    """The languages whose trees it takes to train a system."""
    decoder, sides = system.partition("@")[0], (SOURCE_TREE_DECODERS, TARGET_TREE_DECODERS)
    return [code for code, side in zip(pair.split("-"), sides, strict=True) if decoder in side]


def pipeline_name(language: str) -> str:
    return f"{language}_core_{'web' if language in ('en', 'zh') else 'news'}_sm"


def how_to_get_parser(language: str) -> str:
    return (
        f"install the parser for {language} with `pip install 'motet[syntax]'` and "
        f"`python -m spacy download {pipeline_name(language)}`"
    )
