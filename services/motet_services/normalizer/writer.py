"""From one hypothesis to the text of a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

from motet_models.arrays.vocabulary import RESERVED
from motet_models.casing import Truecaser
from motet_shared.documents import Setting
from motet_shared.languages.default import Language
from motet_shared.nbest import UNLINKED
from motet_shared.sentence import Sentence
from motet_shared.symbols import is_placeholder, marked_position, marker, placeholder
from motet_shared.text.marks import CLAUSE_ENDS, CLOSING, OPENING, QUOTES, SENTENCE_ENDS
from motet_shared.text.sentences import first_words
from motet_shared.text.spacing import detokenise

_LINK = placeholder("link")
_SPACED_BY_RULE = SENTENCE_ENDS | CLAUSE_ENDS | OPENING | CLOSING | QUOTES


@dataclass(frozen=True)
class Writer:
    source: Language
    target: Language
    truecaser: Truecaser | None = None

    def write(
        self, sentence: Sentence, setting: Setting, hypothesis: Sequence[str], links: Sequence[int]
    ) -> str:
        spans = {span.position: span.text for span in sentence.spans}
        words, origins = _trace(sentence, hypothesis, links)
        verbatim = {at: spans[origin] for at, origin in origins.items() if origin in spans}
        copied = {at: origin for at, origin in origins.items() if origin not in spans}
        cased = self._restore_case(words, copied, setting)
        return detokenise(
            self.target,
            [verbatim.get(at, word) for at, word in enumerate(cased)],
            verbatim,
            _source_spaces(origins, setting) | _spaces_after_links(words),
        )

    def copy(self, sentence: Sentence, setting: Setting) -> str:
        """A sentence as its own translation."""
        tokens = [
            marker(position) if is_placeholder(token) else token
            for position, token in enumerate(sentence.tokens)
        ]
        return self.write(sentence, setting, tokens, range(len(tokens)))

    def _restore_case(
        self, words: list[str], copied: dict[int, int], setting: Setting
    ) -> list[str]:
        """A copied word keeps a case that its writer chose. The truecaser decides the rest."""
        cased = self.truecaser.restore(words) if self.truecaser else list(words)
        shouted = bool(copied) and len(setting.written) > 2 and "".join(setting.written).isupper()
        chosen = set()
        for at, origin in copied.items():
            form = setting.written[origin]
            says_little = form.islower() or shouted or (origin == 0 and form.istitle())
            if not (self.source.spaced and says_little):
                chosen.add(at)
            if at in chosen or not (self.truecaser and words[at] in self.truecaser):
                cased[at] = form
        for at in first_words(words, setting.continues):
            if at not in chosen and cased[at].islower():
                cased[at] = cased[at][0].title() + cased[at][1:]
        return cased


def _trace(
    sentence: Sentence, hypothesis: Sequence[str], links: Sequence[int]
) -> tuple[list[str], dict[int, int]]:
    """The words to write, and the source position of each that is a span or a copy."""
    words: list[str] = []
    origins = {}
    for word, link in zip(hypothesis, links, strict=True):
        if word.startswith("<") and (position := marked_position(word)) is not None:
            origins[len(words)] = position
            word = sentence.tokens[position]
        elif word in RESERVED or is_placeholder(word):
            continue  # a rule can hold a placeholder whose twin was aligned elsewhere
        elif link != UNLINKED and sentence.tokens[link] == word:
            origins[len(words)] = link
        elif word in sentence.tokens and hypothesis.count(word) == 1:  # a link can be one off
            origins[len(words)] = sentence.tokens.index(word)
        words.append(word)
    return words, origins


def _source_spaces(origins: dict[int, int], setting: Setting) -> dict[int, str]:
    """Neighbours that were copied together keep the space between them, or the lack of one."""
    return {
        at: " " if setting.spaces[origin] else ""
        for at, origin in origins.items()
        if origins.get(at - 1) == origin - 1
        and all(map(_keeps_spacing, setting.written[origin - 1 : origin + 1]))
    }


def _spaces_after_links(words: Sequence[str]) -> dict[int, str]:
    """Even in Chinese, or the next word would be read as part of the link."""
    return {
        at: " "
        for at, word in enumerate(words[1:], 1)
        if words[at - 1] == _LINK and word[0].isalnum()
    }


def _keeps_spacing(token: str) -> bool:
    return token not in _SPACED_BY_RULE and (token.isascii() or not token.isalpha())
