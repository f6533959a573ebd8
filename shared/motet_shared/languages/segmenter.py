"""Where Chinese words begin and end, by the segmenter's dictionary."""

from itertools import accumulate


def dictionary_words(text: str) -> list[str]:
    """Without the segmenter's guesses at new words, which glue a character to its neighbour."""
    import rjieba  # loads its dictionary

    words: list[str] = rjieba.cut(text, False)
    return words


def word_edges(text: str) -> list[int]:
    return [*accumulate(map(len, dictionary_words(text)), initial=0)]
