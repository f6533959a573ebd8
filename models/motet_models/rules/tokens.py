"""What the alignment says about each token of a corpus.

No link leaves a rule, so these facts are the same in every rule that holds the token.
"""

from typing import NamedTuple

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.types import Doubles, Flags, Ints, Longs
from motet_models.arrays.vocabulary import Vocabulary
from motet_shared.nbest import UNLINKED
from motet_shared.symbols import is_placeholder


class TokenFacts(NamedTuple):
    """One entry for each token of one side of the corpus."""

    lexical_logprobs: Doubles
    """The token's term in a rule's lexical weight (Koehn et al. 2003)."""
    unpaired: Flags
    """Whether it is a placeholder without a counterpart, which no rule may hold."""


class AlignedTokens(NamedTuple):
    source: TokenFacts
    target: TokenFacts
    partners: Ints
    """Each target token's paired placeholder or likeliest linked position, or UNLINKED."""


def describe_tokens(
    corpus: AlignedCorpus, source_words: Vocabulary, target_words: Vocabulary
) -> AlignedTokens:
    source, target, links = corpus
    positions, (sources, targets) = links.values[0::2], corpus.link_ends()
    backward, _ = _lexical_logprobs(target.values, targets, source.values, sources)
    forward, strengths = _lexical_logprobs(source.values, sources, target.values, targets)

    partners = np.full(len(target.values), UNLINKED, np.int32)
    by_strength = np.argsort(-strengths, kind="stable")
    linked, strongest = np.unique(targets[by_strength], return_index=True)
    partners[linked] = positions[by_strength[strongest]]

    source_unpaired = _placeholders(source_words)[source.values]
    target_unpaired = _placeholders(target_words)[target.values]
    for link in np.flatnonzero(source_unpaired[sources] & target_unpaired[targets]).tolist():
        one, other = sources[link], targets[link]
        alike = source_words.words[source.values[one]] == target_words.words[target.values[other]]
        if alike and source_unpaired[one] and target_unpaired[other]:
            source_unpaired[one] = target_unpaired[other] = False
            partners[other] = positions[link]
    facts = TokenFacts(backward, source_unpaired), TokenFacts(forward, target_unpaired)
    return AlignedTokens(*facts, partners)


def _placeholders(vocabulary: Vocabulary) -> Flags:
    return np.array([is_placeholder(word) for word in vocabulary.words])


def _lexical_logprobs(
    given: Ints, given_ends: Longs, text: Ints, text_ends: Longs
) -> tuple[Doubles, Doubles]:
    """The log of each token's mean w(word | linked word), and w for each link.

    `given_ends` and `text_ends` are the tokens that the links join. An unlinked word counts as
    linked to the null word.
    """
    pairs = given[given_ends].astype(np.int64) << 32 | text[text_ends]
    _, pair_of, pair_counts = np.unique(pairs, return_inverse=True, return_counts=True)
    given_uses = np.maximum(np.bincount(given_ends, minlength=len(given)), 1)
    strengths = pair_counts[pair_of] / np.bincount(given, given_uses)[given[given_ends]]

    link_counts = np.bincount(text_ends, minlength=len(text))
    means = np.bincount(text_ends, strengths, len(text)) / np.maximum(link_counts, 1)
    unlinked = text[link_counts == 0]
    means[link_counts == 0] = np.bincount(unlinked)[unlinked] / len(unlinked)
    return np.log(means), strengths
