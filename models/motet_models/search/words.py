"""The output word and the source position of each target symbol of an applied rule."""

from motet_models.arrays.compiled import inline
from motet_models.arrays.types import Record
from motet_models.search.batch import is_lattice
from motet_models.search.scoring import Search
from motet_shared.nbest import UNLINKED


@inline
def source_position(search: Search, edge: Record, symbol: int) -> int:
    """The position in the batch that a symbol is linked to, or UNLINKED."""
    link = search.table.links[symbol]
    if link == UNLINKED:
        return UNLINKED
    if is_lattice(search.batch):
        return int(search.batch.arcs[edge.option, link] + 0)
    left, right = search.forest.items[edge.left], search.forest.items[edge.right]
    position: int = edge.start + 0
    for _ in range(link):
        if position == left.start:
            position = left.end
        elif position == right.start:
            position = right.end
        else:
            position += 1
    return position


@inline
def output_word(search: Search, edge: Record, symbol: int) -> int:
    if search.table.copies[symbol]:
        return int(search.batch.copies[source_position(search, edge, symbol)])
    return int(search.table.symbols[symbol].word)
