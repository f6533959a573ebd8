"""A confusion network as plain data for display."""

from collections.abc import Sequence

from motet_models.combine.network.decoder import Networks
from motet_models.combine.network.scorers import EMPTY
from motet_shared.combining import Arc, NetworkView
from motet_shared.nbest import NBest


def view_network(networks: Networks, path: NBest, systems: Sequence[str]) -> NetworkView:
    """Of a sentence's networks, the one with `path`, whose tokens are linked to their slots."""
    entries, arcs, _ = networks
    chosen = dict(zip(path.links.tolist(), path.tokens.tolist(), strict=True))
    backbone = int(arcs.bounds.searchsorted(min(chosen, default=0), side="right")) - 1

    def describe(slot: int, arc: int) -> Arc:
        word, voters = int(arcs.words[arc]), entries.posteriors[arcs.taken[:, slot] == arc]
        return Arc(
            word="" if word == EMPTY else entries.nbest.words[word],
            share=round(float(arcs.votes[arc]), 4),
            systems=tuple(name for name, mass in zip(systems, voters.sum(0), strict=True) if mass),
            chosen=word == chosen.get(slot, EMPTY),
        )

    def fill(slot: int) -> tuple[Arc, ...]:
        offered = [describe(slot, arc) for arc in range(*arcs.slots.searchsorted([slot, slot + 1]))]
        return tuple(sorted(offered, key=lambda arc: -arc.share))

    slots = range(arcs.bounds[backbone], arcs.bounds[backbone + 1] - 1)
    return NetworkView(tuple(entries.nbest.hypothesis(backbone)), tuple(map(fill, slots)))
