"""N-best lists from word lattices in PLF, the format that Moses and cdec read."""

import ast
import math
from heapq import nlargest
from operator import itemgetter

import msgspec
import numpy as np

from motet_shared.speech import Recognized

SCORE_NAME = "lattice"
_EMPTY_WORD = "*EPS*"

# For each node, its arcs: a word, one or more log-scores, and how many nodes ahead it ends.
_Lattice = list[list[tuple[str, float | list[float] | dict[str, float], int]]]


def best_paths(plf: str, count: int) -> tuple[Recognized, ...]:
    """The likeliest texts, each scored over all its paths. Raises ValueError if malformed."""
    try:
        nodes = msgspec.convert(ast.literal_eval(plf.strip() or "()"), _Lattice)
    except (SyntaxError, TypeError, RecursionError, MemoryError, ValueError):
        raise ValueError("a lattice is a tuple of nodes, each of (word, score, distance)") from None
    endings: dict[int, list[tuple[str, float]]] = {len(nodes): [("", 0.0)]}
    for node in reversed(range(len(nodes))):
        found: dict[str, float] = {}
        for word, scores, distance in nodes[node]:
            if not 0 < distance <= len(nodes) - node:
                raise ValueError(f"an arc from node {node} does not end at a later node")
            score = float(np.sum([*scores.values()] if isinstance(scores, dict) else scores))
            if not math.isfinite(score):
                raise ValueError(f"an arc from node {node} has a score that is not finite")
            for ending, rest in endings[node + distance]:
                text = ending if word == _EMPTY_WORD else f"{word} {ending}"
                total = score + rest
                found[text] = float(np.logaddexp(found[text], total)) if text in found else total
        endings[node] = nlargest(count, found.items(), key=itemgetter(1))
    if not endings[0]:
        raise ValueError("no path reaches the last node")
    return tuple(Recognized(text.strip(), {SCORE_NAME: score}) for text, score in endings[0])
