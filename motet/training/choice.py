"""Which of the systems asked for can be trained, and what each learns from."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from motet.corpus import read_lines
from motet.training.bitext import vocabularies
from motet.training.recipe import Recipe
from motet.tuning.plans import plan_strategies
from motet_models.align.corpus import AlignedCorpus
from motet_models.bundle import Bundle
from motet_models.search.storage import DECODERS, view_of
from motet_models.syntax.conllu import fitted_tree, read_conllu
from motet_models.syntax.parser import has_parser
from motet_models.syntax.treebank import GivenTrees, Treebank
from motet_models.views import VIEWS, view_class
from motet_services.normalizer.service import Normalizer
from motet_shared.documents import PrepareOptions
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair
from motet_shared.strategy import Decoding
from motet_shared.syntax import SOURCE_TREE_DECODERS, how_to_get_parser, parsed_languages
from motet_shared.text import target_tokens


def choose_systems(
    names: Sequence[str],
    pair: str,
    tree_files: Mapping[str, Path],
    on_left_out: Callable[[str], None] | None,
) -> tuple[str, ...]:
    """The systems, cheapest first. `all` stands for every decoder.

    Those that lack a parser or a fitting source go to `on_left_out` or, without it, are refused.
    """
    if strays := tree_files.keys() - set(parse_pair(pair)):
        raise InputError(f"there are trees for {min(strays)}, which is not a language of {pair}")
    named = [name for name in dict.fromkeys(names) if name != "all"]
    for name in named:
        _check_name(name)
    systems = list(dict.fromkeys([*named, *(DECODERS if "all" in names else ())]))
    for name in filter(view_of, named):
        source, suited = parse_pair(pair)[0], view_class(view_of(name)).languages
        if suited and source not in suited:
            cause = f"{name} is for a source in {' or '.join(suited)}, not {source}"
            if on_left_out is None:
                raise InputError(f"{cause}: drop @{view_of(name)}")
            on_left_out(f"left out one system: {cause}")
            systems.remove(name)
    for language in pair.split("-"):
        needing = [name for name in systems if language in parsed_languages(name, pair)]
        if not needing or language in tree_files or has_parser(language):
            continue
        remedy = f"{how_to_get_parser(language)}, or give --trees {language}=FILE"
        if on_left_out is None or len(needing) == len(systems):
            raise InputError(f"{', '.join(needing)} cannot be trained without trees: {remedy}")
        on_left_out(f"left out {', '.join(needing)}, for want of trees: {remedy}")
        systems = [name for name in systems if name not in needing]
    if not systems:
        raise InputError(f"name at least one decoder: {', '.join(DECODERS)}, or all")
    order = list(DECODERS)
    return tuple(sorted(systems, key=lambda name: (view_of(name), order.index(name.split("@")[0]))))


def _check_name(name: str) -> None:
    decoder, at, view = name.partition("@")
    if decoder not in DECODERS:
        raise InputError(
            f"there is no decoder {decoder!r}: choose from {', '.join(DECODERS)}, or all"
        )
    if not at:
        return
    if view not in VIEWS:
        raise InputError(f"there is no view {view!r}: choose from {', '.join(VIEWS)}")
    if decoder in SOURCE_TREE_DECODERS:
        raise InputError(f"{decoder} reads the source's tree, which a view lacks: drop @{view}")


def check_strategies(recipe: Recipe, systems: Sequence[str]) -> None:
    """Tuning would notice too, but only after all else."""
    plans = plan_strategies([*map(Decoding, systems)], recipe.effort)
    if strays := [name for name in recipe.strategies if name not in plans]:
        raise InputError(f"there is no strategy {strays[0]!r}: choose from {', '.join(plans)}")


def treebanks(
    model: Bundle, corpus: AlignedCorpus, files: Mapping[str, Path]
) -> tuple[Treebank, Treebank]:
    """Each side's trees: those in its language's file, and a parser's for other sentences."""

    def source_tokens(text: str) -> list[str]:
        [document] = normalizer.prepare(PrepareOptions(split=False), [text])
        return [token for sentence in document.sentences for token in sentence.tokens]

    source, target = parse_pair(model.card.pair)
    source_words, target_words = vocabularies(model)
    if source in files:
        normalizer = Normalizer(model)
    source_trees = _given_trees(files.get(source), source_tokens)
    target_trees = _given_trees(files.get(target), partial(target_tokens, target))
    return (
        Treebank(source, corpus.source, source_words, source_trees),
        Treebank(target, corpus.target, target_words, target_trees),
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
