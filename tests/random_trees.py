"""Random dependency trees, as lists of heads in which a root is its own head."""

from motet_models.syntax.trees import pack_trees
from motet_shared.sentence import Tree


def random_heads(pick, length):
    """Its arcs may cross, and it may have a second root."""
    order = pick.sample(range(length), length)
    heads = {token: pick.choice(order[:rank] or [token]) for rank, token in enumerate(order)}
    if length > 2 and pick.random() < 0.2:
        heads[order[1]] = order[1]
    return [heads[token] for token in range(length)]


def labelled(heads):
    labels = tuple("sro"[(head <= at) + (head < at)] for at, head in enumerate(heads))
    return Tree(tuple(heads), labels, labels)


def packed(forest):
    return pack_trees([*map(labelled, forest)], map(len, forest))


def ancestors(heads, token):
    """From its head up to its root."""
    return [] if heads[token] == token else [heads[token], *ancestors(heads, heads[token])]


def tops_of(heads, tokens):
    return sorted(at for at in tokens if heads[at] == at or heads[at] not in tokens)


def source_treelets(heads):
    """Every set of tokens that is connected, at least through a wildcard over adjacent siblings."""
    for mask in range(1, 1 << len(heads)):
        tokens = [at for at in range(len(heads)) if mask >> at & 1]
        tops = tops_of(heads, tokens)
        first, last, head = tops[0], tops[-1], heads[tops[0]]
        siblings = [at for at in range(first, last + 1) if heads[at] == head]
        is_connected = len(tops) == 1 or (tops == siblings and not first <= head <= last)
        has_gaps = tokens[-1] - tokens[0] >= len(tokens)
        if is_connected and len(tokens) <= (4 if has_gaps else 7):
            yield tokens
