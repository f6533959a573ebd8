"""What the stages of one training run share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from motet.corpus import read_lines
from motet.training.base import BaseModel
from motet.training.bitext import ALIGNED, BITEXT, HELD, AlignedBitext, Bitext
from motet.training.folding import FoldedTreebank, folded
from motet.training.inputs import TrainingInputs
from motet.training.progress import Progress
from motet.training.recipe import Recipe
from motet.training.selection import PairFilter
from motet_models.align.aligner import Alignment
from motet_models.bundle import Bundle, Draft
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
    base: BaseModel | None = None
    """The model that this one extends. Its corpora are the last of the inputs'."""
    in_use: Bundle | None = None
    """The version that this one is to replace."""
    alignment: Alignment | None = field(default=None, init=False)
    """Kept in memory for the rescorer's stage, being too large to store. A resumed run lacks it."""
    unfolded: "TrainingContext | None" = None
    """Once the held-out pairs are folded in, the context from before."""

    @property
    def earlier(self) -> list[Bundle]:
        """The models whose strategies and engines it keeps."""
        return [*filter(None, (self.in_use, self.base.model if self.base else None))]

    def folded(self) -> Self:
        return replace(self, unfolded=self)

    @cached_property
    def whole_bitext(self) -> Bitext:
        """With the held-out pairs."""
        return folded(self.draft.load(HELD, Bitext), self.draft.load(BITEXT, Bitext))

    @property
    def bitext(self) -> Bitext:
        return self.whole_bitext if self.unfolded else self.draft.load(BITEXT, Bitext)

    @cached_property
    def training_data(self) -> DecoderTrainingData:
        """The aligned corpus with its trees."""
        aligned = self.draft.load(ALIGNED, AlignedBitext)
        corpora, (source_trees, target_trees) = aligned.sentence_corpora(), self._treebanks
        in_tokens = corpora[aligned.first_in_tokens] if aligned.first_in_tokens else None
        further = [each.links for each in corpora[1:]]
        return DecoderTrainingData(
            corpora[0], source_trees, target_trees, in_tokens, further, self.recipe.prune
        )

    @cached_property
    def _treebanks(self) -> list[Treebank]:
        """Each side's trees: the user's where given, and otherwise a parser's."""
        texts = self.draft.load(HELD if self.unfolded else BITEXT, Bitext).sentence_pairs()
        codes, given = parse_pair(self.draft.card.pair), (self.unfolded or self)._given
        own = [*map(Treebank, codes, texts, vocabularies(self.draft), given)]
        return [*map(FoldedTreebank, own, self.unfolded._treebanks)] if self.unfolded else own

    @cached_property
    def _given(self) -> tuple[GivenTrees, GivenTrees]:
        def source_tokens(text: str) -> list[str]:
            [document] = normalizer.prepare(PrepareOptions(split=False), [text])
            return [token for sentence in document.sentences for token in sentence.tokens]

        files, (source, target) = self.inputs.trees, parse_pair(self.draft.card.pair)
        if source in files:
            normalizer = Normalizer(self.draft)
        return (
            _given_trees(files.get(source), source_tokens),
            _given_trees(files.get(target), partial(target_tokens, target)),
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
