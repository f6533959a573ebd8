"""Splits text into a neural model's subwords, and joins them again."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:  # the libraries are imported on first use, since every decoder imports this
    from tokenizers import Encoding

Side = Literal["source", "target"]
TOKENIZERS_SUFFIX, SENTENCEPIECE_SUFFIX = ".tokenizer.json", ".spm"


class Subwords(Protocol):
    def split(self, text: str) -> list[str]: ...

    def join(self, subwords: Sequence[str]) -> str: ...

    def can_write(self, text: str) -> bool:
        """Whether the vocabulary has every character of a text."""


class _Tokenizers:
    def __init__(self, file: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(file))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # a typed "</s>" stays text

    def split(self, text: str) -> list[str]:
        return subwords_in(self._tokenizer.encode(text, add_special_tokens=False))

    def can_write(self, text: str) -> bool:
        unknown = self._tokenizer.token_to_id("<unk>")
        return unknown not in self._tokenizer.encode(text, add_special_tokens=False).ids

    def join(self, subwords: Sequence[str]) -> str:
        text: str = self._tokenizer.decoder.decode(list(subwords))
        return text


class _SentencePiece:
    def __init__(self, file: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._processor = SentencePieceProcessor(str(file))

    def split(self, text: str) -> list[str]:
        subwords: list[str] = self._processor.encode(text, out_type=str)
        return subwords

    def can_write(self, text: str) -> bool:
        return self._processor.unk_id() not in self._processor.encode(text)

    def join(self, subwords: Sequence[str]) -> str:
        # Marian's vocabulary joins those of both sides, and SentencePiece knows only its own.
        return "".join(subwords).replace("▁", " ").strip()


def subwords_in(encoding: "Encoding") -> list[str]:
    """A placeholder's token comes with the space that it absorbed."""
    return [token.strip() for token in encoding.tokens]


def can_copy(texts: Sequence[str], source: Subwords, target: Subwords) -> bool:
    return all(side.can_write(text) for text in texts for side in (source, target))


def load_subwords(folder: Path, side: Side) -> Subwords:
    """Marian and M2M100 publish SentencePiece models, and the others Hugging Face tokenizers."""
    if (file := folder / f"{side}{SENTENCEPIECE_SUFFIX}").exists():
        return _SentencePiece(file)
    return _Tokenizers(folder / f"{side}{TOKENIZERS_SUFFIX}")
