"""Forward-backward for alignment HMMs, over any emission and transition scores.

Each emitted word comes from one of `n` positions, or from the null word. The null word leaves the
chain where it was (Och and Ney 2003), so the chain's place is "before the first position" or the
last position that emitted.
"""

import math

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.types import Doubles


@kernel
def forward_backward(
    emissions: Doubles, null_emissions: Doubles, transitions: Doubles
) -> tuple[Doubles, Doubles, float]:
    """The posterior of each emission, the expected uses of each transition, the log-likelihood.

    `emissions[step, position]` scores a word at a position, and `null_emissions[step]` at the null
    word, the chance of choosing that word included. `transitions` is square, of side n + 1: its
    rows are the start and then each position, and its columns each position and then the end.
    Some path must score above zero.
    """
    steps, positions = emissions.shape
    places = positions + 1

    # forward[step] is the distribution of the chain's place, given the words before that step.
    forward = np.zeros((steps + 1, places))
    posteriors = np.zeros((steps, positions))
    scales = np.zeros(steps)
    forward[0, 0] = 1.0
    likelihood = 0.0
    for step in range(steps):
        for place in range(places):
            here = forward[step, place]
            forward[step + 1, place] = here * null_emissions[step]
            for position in range(positions):
                posteriors[step, position] += here * transitions[place, position]
        total = null_emissions[step]
        for position in range(positions):
            posteriors[step, position] *= emissions[step, position]
            forward[step + 1, position + 1] += posteriors[step, position]
            total += posteriors[step, position]
        scales[step] = 1 / total
        for place in range(places):
            forward[step + 1, place] *= scales[step]
        likelihood += math.log(total)

    ending = 0.0
    for place in range(places):
        ending += forward[steps, place] * transitions[place, positions]
    uses = np.zeros((places, places))
    backward, onward = np.zeros(places), np.zeros(positions)
    for place in range(places):
        backward[place] = transitions[place, positions] / ending
        uses[place, positions] = forward[steps, place] * backward[place]

    for step in range(steps - 1, -1, -1):
        for position in range(positions):
            rest = backward[position + 1] * scales[step]
            posteriors[step, position] *= rest
            onward[position] = emissions[step, position] * rest
        for place in range(places):
            here = forward[step, place]
            total = backward[place] * null_emissions[step] * scales[step]
            for position in range(positions):
                flow = transitions[place, position] * onward[position]
                uses[place, position] += here * flow
                total += flow
            backward[place] = total
    return posteriors, uses, likelihood + math.log(ending)
