"""What the stages of one training run share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from motet.corpus import read_lines
from motet.training.bitext import ALIGNED, BITEXT, AlignedBitext, Bitext
from motet.training.inputs import TrainingInputs
from motet.training.progress import Progress
from motet.training.recipe import Recipe
from motet.training.selection import PairFilter
from motet_models.align.aligner import Alignment
from motet_models.bundle import Draft
from motet_models.parts import vocabularies
from motet_models.search.spec import DecoderTrainingData
from motet_models.syntax.conllu import fitted_tree, read_conllu
from motet_models.syntax.treebank import GivenTrees, Treebank
from motet_services.normalizer.service import Normalizer
from motet_shared.documents import PrepareOptions
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair
from motet_shared.text import target_tokens


@dataclass
class TrainingContext:
    draft: Draft
    inputs: TrainingInputs
    recipe: Recipe
    systems: Sequence[str]
    seed: int = 0
    pair_filter: PairFilter = field(default_factory=PairFilter)
    progress: Progress = field(default_factory=Progress)
    alignment: Alignment | None = field(default=None, init=False)
    """Kept in memory for the rescorer's stage, being too large to store. A resumed run lacks it."""

    def with_dev_in_corpus(self) -> Self:
        first, *others = self.inputs.corpora
        inputs = replace(self.inputs, corpora=[[*first, *self.inputs.dev], *others])
        return replace(self, inputs=inputs, pair_filter=PairFilter())

    @property
    def bitext(self) -> Bitext:
        return self.draft.load(BITEXT, Bitext)

    @cached_property
    def training_data(self) -> DecoderTrainingData:
        """The aligned corpus with its trees: the user's where given, and otherwise a parser's."""

        def source_tokens(text: str) -> list[str]:
            [document] = normalizer.prepare(PrepareOptions(split=False), [text])
            return [token for sentence in document.sentences for token in sentence.tokens]

        aligned, files = self.draft.load(ALIGNED, AlignedBitext), self.inputs.trees
        source, target = parse_pair(self.draft.card.pair)
        corpus, (source_words, target_words) = aligned.corpus(), vocabularies(self.draft)
        if source in files:
            normalizer = Normalizer(self.draft)
        source_trees = _given_trees(files.get(source), source_tokens)
        target_trees = _given_trees(files.get(target), partial(target_tokens, target))
        return DecoderTrainingData(
            corpus,
            Treebank(source, corpus.source, source_words, source_trees),
            Treebank(target, corpus.target, target_words, target_trees),
            aligned.corpus(aligned.first_in_tokens) if aligned.first_in_tokens else None,
        )


def _given_trees(file: Path | None, tokenise: Callable[[str], Sequence[str]]) -> GivenTrees:
    """The trees of a CoNLL-U file, by the tokens of their sentences."""
    trees = {}
    for parsed in read_conllu(read_lines(file), str(file)) if file else ():
        tokens = tuple(tokenise(parsed.text))
        if tree := fitted_tree(parsed, tokens):
            trees[tokens] = tree
    if file and not trees:
        raise InputError(f"{file} holds no dependency tree: give CoNLL-U with its HEAD column")
    return trees
