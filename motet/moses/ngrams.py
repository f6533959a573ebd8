"""A language model's n-grams, read back from its automaton."""

import numpy as np

from motet_models.arrays.table import KEY, MISSING, VALUE
from motet_models.lm.model import NgramModel, Ngrams


def ngrams_of(model: NgramModel) -> list[Ngrams]:
    states, arcs = model.states, model.arcs[model.arcs[:, KEY] != MISSING]
    unigrams = states[1 : model.state_counts[1]]
    orders = [Ngrams(unigrams["word"][:, None], unigrams["logprob"], unigrams["backoff"])]
    lengths = states["length"][arcs[:, KEY] >> 32] + 1
    for order in range(2, model.order + 1):
        keys, values = arcs[lengths == order][:, [KEY, VALUE]].T
        context, backwards = keys >> 32, [keys.astype(np.int32)]
        for _ in range(order - 1):
            backwards.append(states["word"][context])
            context = states["prefix"][context]
        logprobs = (values >> 32).astype(np.int32).view(np.float32)
        backoffs = states["backoff"][values.astype(np.int32)]  # unused at the highest order
        orders.append(Ngrams(np.column_stack(backwards[::-1]), logprobs, backoffs))
    return orders
