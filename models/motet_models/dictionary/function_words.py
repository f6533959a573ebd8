"""Chinese words that are grammar, and so are never written in Pinyin as a name would be."""

PARTICLES = tuple("吗呢吧啊呀啦嘛哇呗咯喽哟嘞呐了着的们个")
"""Other languages have no word for these, so one that lacks a rule is left out."""

_FUNCTION_TAGS = tuple("cdefpqruy")  # the first letters of the segmenter's closed classes


def is_function_word(word: str) -> bool:
    """Whether it is of a closed class, or the segmenter has joined a particle to it."""
    import rjieba

    return word.endswith(PARTICLES) or all(
        tag.startswith(_FUNCTION_TAGS) for _, tag in rjieba.tag(word)
    )
