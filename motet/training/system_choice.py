"""Checks the names of the systems to train, and leaves out those that cannot be trained."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from motet_models.align.names import OWN_ALIGNMENTS
from motet_models.search.storage import DECODERS, view_of
from motet_models.syntax.parser import has_parser
from motet_models.systems.registry import SYSTEMS, system_class
from motet_models.systems.statistical import StatisticalSystem
from motet_models.views import VIEWS, view_class
from motet_models.views.characters import Characters
from motet_shared.errors import InputError
from motet_shared.languages import parse_pair
from motet_shared.syntax import how_to_get_parser, parsed_languages


def choose_systems(
    names: Sequence[str],
    pair: str,
    tree_files: Mapping[str, Path],
    on_left_out: Callable[[str], None] | None,
) -> tuple[str, ...]:
    """The built-in systems, fastest first, then the plug-ins. `all` is every statistical one.

    A system that lacks a parser, or whose view does not suit the source language, is reported to
    `on_left_out` or, without it, refused.
    """
    if unknown := tree_files.keys() - set(parse_pair(pair)):
        raise InputError(f"there are trees for {min(unknown)}, which is not a language of {pair}")
    named = [name for name in dict.fromkeys(names) if name != "all"]
    for name in named:
        _check_name(name)
    systems = list(dict.fromkeys([*named, *(DECODERS if "all" in names else ())]))
    for name in filter(view_of, named):
        if cause := _why_unsuited(name, pair):
            if on_left_out is None:
                raise InputError(f"{cause}: drop @{view_of(name)}")
            on_left_out(f"left out one system: {cause}")
            systems.remove(name)
    for language in pair.split("-"):
        needing = [name for name in systems if _needs_trees(name, pair, language)]
        if not needing or language in tree_files or has_parser(language):
            continue
        remedy = f"{how_to_get_parser(language)}, or give --trees {language}=FILE"
        if on_left_out is None or len(needing) == len(systems):
            raise InputError(f"{', '.join(needing)} cannot be trained without trees: {remedy}")
        on_left_out(f"left out {', '.join(needing)}, for want of trees: {remedy}")
        systems = [name for name in systems if name not in needing]
    if not systems:
        raise InputError(f"name at least one decoder: {', '.join(SYSTEMS)}, or all")
    return tuple(sorted(systems, key=_rank))


def _why_unsuited(name: str, pair: str) -> str | None:
    source, target = parse_pair(pair)
    if own := OWN_ALIGNMENTS.get(view_of(name)):
        if own.segmentation and {source, target}.isdisjoint(Characters.languages):
            return f"{name} is for a pair with {' or '.join(Characters.languages)}, not {pair}"
    elif (suited := view_class(view_of(name)).languages) and source not in suited:
        return f"{name} is for a source in {' or '.join(suited)}, not {source}"
    return None


def _rank(name: str) -> tuple[bool, str, int]:
    engine = name.partition("@")[0]
    return engine not in SYSTEMS, view_of(name), [*SYSTEMS, engine].index(engine)


def _needs_trees(name: str, pair: str, language: str) -> bool:
    reads_tree = language == parse_pair(pair)[0] and system_class(name).card(name).needs_tree
    return reads_tree or language in parsed_languages(name, pair)


def _check_name(name: str) -> None:
    system = system_class(name)
    decoder, at, view = name.partition("@")
    if not at:
        return
    if not issubclass(system, StatisticalSystem):
        raise InputError(f"only a statistical decoder can have a view, not {decoder}: drop @{view}")
    if view not in VIEWS and view not in OWN_ALIGNMENTS:
        raise InputError(
            f"there is no view {view!r}: choose from {', '.join(VIEWS)}, "
            "or name an aligner, as in ibm4 or ibm4-characters"
        )
    if view in VIEWS and system.card(decoder).needs_tree:
        raise InputError(f"{decoder} reads the source's tree, which a view lacks: drop @{view}")
