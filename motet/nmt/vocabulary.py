"""Learns subwords by byte-pair encoding."""

from collections.abc import Iterable, Iterator, Sequence

from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

from motet_models.nmt.subwords import subwords_in
from motet_shared.text.spans import MASK

SPECIAL_TOKENS = UNKNOWN, START, END = "<unk>", "<s>", "</s>"
_BATCH = 10_000
_CHARACTERS_FOR_A_MERGE = 500
"""A small corpus gets fewer merges, so that each subword is seen often enough."""


def learn_subwords(texts: Sequence[str], placeholders: Iterable[str], merges: int) -> Tokenizer:
    """The vocabulary has every character, and at most `merges` longer subwords."""
    tokenizer = Tokenizer(models.BPE(unk_token=UNKNOWN))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Metaspace(prepend_scheme="first"),
            pre_tokenizers.Split(Regex(r"▁?(?:'\p{L}+|[\p{L}\p{M}]+|[^▁])"), "isolated"),
        ]
    )
    tokenizer.decoder = decoders.Metaspace(prepend_scheme="first")
    plain = [piece for text in texts for piece in text.split(MASK)[::2]]
    merges = min(merges, sum(map(len, plain)) // _CHARACTERS_FOR_A_MERGE)
    trainer = trainers.BpeTrainer(
        vocab_size=len({*"".join(plain)}) + len(SPECIAL_TOKENS) + merges,
        special_tokens=[*SPECIAL_TOKENS],
        show_progress=False,
    )
    tokenizer.train_from_iterator(plain, trainer)
    return with_placeholders(tokenizer, placeholders)


def with_placeholders(tokenizer: Tokenizer, placeholders: Iterable[str]) -> Tokenizer:
    tokenizer.add_tokens([AddedToken(each, lstrip=True, normalized=False) for each in placeholders])
    return tokenizer


def split_all(tokenizer: Tokenizer, texts: Sequence[str]) -> Iterator[list[str]]:
    tokenizer.encode_special_tokens = True
    for start in range(0, len(texts), _BATCH):
        batch = tokenizer.encode_batch(texts[start : start + _BATCH], add_special_tokens=False)
        yield from map(subwords_in, batch)


def subwords_of(tokenizer: Tokenizer) -> list[str]:
    ids = tokenizer.get_vocab()
    return sorted(ids, key=ids.__getitem__)
