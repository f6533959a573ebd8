"""The best path of an alignment HMM, with the states and scores of `forward_backward`."""

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.types import Doubles, Longs


@kernel
def viterbi(emissions: Doubles, null_emissions: Doubles, transitions: Doubles, path: Longs) -> None:
    """Writes each word's position to `path`. The null word's comes after the last."""
    steps, null = emissions.shape
    best = np.zeros((steps + 1, null + 1))
    came_from = np.full((steps, null + 1), -1, np.int64)  # or -1, if the null word emitted
    best[0, 0] = 1.0
    for step in range(steps):
        highest = 0.0
        for place in range(null + 1):
            score = best[step, place] * null_emissions[step]
            for before in range(null + 1 if place else 0):
                arrival = best[step, before] * transitions[before, place - 1]
                if arrival * emissions[step, place - 1] > score:
                    score, came_from[step, place] = arrival * emissions[step, place - 1], before
            best[step + 1, place], highest = score, max(highest, score)
        for place in range(null + 1):
            best[step + 1, place] /= highest

    place = 0
    for last in range(null + 1):
        if (
            best[steps, last] * transitions[last, null]
            > best[steps, place] * transitions[place, null]
        ):
            place = last
    for step in range(steps - 1, -1, -1):
        if came_from[step, place] < 0:
            path[step] = null
        else:
            path[step], place = place - 1, came_from[step, place]
