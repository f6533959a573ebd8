"""Shows sentences to a system in its view, with the unknown words that the view knows."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count

from msgspec.structs import replace

from motet_models.bundle import Bundle
from motet_models.dictionary.coverage import KnownWords
from motet_models.views.view import View, ViewTokens, viewed_sentence
from motet_shared.sentence import MAX_SENTENCE_TOKENS, Sentence, UnknownWord


class ViewReader:
    """The normalizer makes a name or pieces of a word that the model lacks, such as 玲木.

    A view may know it all the same: in Pinyin it is 铃木. It then gets the word as it was typed.
    """

    def __init__(self, model: Bundle, view: View, translates: Callable[[str], bool]) -> None:
        """`translates` says whether the system has a rule for one token of the view."""
        self._model, self._view, self._translates = model, view, translates

    def read(self, sentences: Sequence[Sentence]) -> tuple[list[Sentence], list[ViewTokens]]:
        """Each sentence in the view, and where its tokens come from in the original."""
        restored = [*map(self._with_known_words, sentences)]
        rewritten = self._view.rewrite([[token for token, _ in words] for _, words in restored])
        viewed = [
            # A view that splits words could outgrow the decoder, which can still take the original.
            [(token, words[at][1]) for token, at in own]
            if len(own) <= MAX_SENTENCE_TOKENS
            else words
            for (_, words), own in zip(restored, rewritten, strict=True)
        ]
        return [*map(viewed_sentence, (sentence for sentence, _ in restored), viewed)], viewed

    def _with_known_words(self, sentence: Sentence) -> tuple[Sentence, ViewTokens]:
        """The sentence without the spans of those words, and its tokens with the words."""
        words: ViewTokens = [*zip(sentence.tokens, count())]
        for unknown in reversed([*filter(self._knows, sentence.unknown)]):
            start, end = unknown.start, unknown.end
            words[start:end] = [(unknown.word, start)]
            spans = (span for span in sentence.spans if not start <= span.position < end)
            sentence = replace(sentence, spans=tuple(spans))
        return sentence, words

    def _knows(self, unknown: UnknownWord) -> bool:
        """Pieces do not count: every name has characters or syllables that mean something."""
        [spelling] = self._spell([unknown.word])
        if "".join(spelling) != unknown.word:
            return spelling in self._corpus_spellings
        return len(spelling) == 1 and self._translates(spelling[0])

    @cached_property
    def _corpus_spellings(self) -> frozenset[tuple[str, ...]]:
        """Not the dictionary's, which has a homophone for almost any name."""
        known = KnownWords.load(self._model)
        return frozenset(self._spell(known.learnt if known else ()))

    def _spell(self, words: Sequence[str]) -> list[tuple[str, ...]]:
        rewritten = self._view.rewrite([[word] for word in words])
        return [tuple(token for token, _ in viewed) for viewed in rewritten]
