"""How much a memory counts. They are in language-model nats, so that they suit any model.

They were tuned once for BLEU, by random perturbation, on a dev set of everyday dialogue.
"""

import numpy as np

SHARPNESS = 1.6
"""The power of a match's similarity that gives its relevance."""

OPTION_WEIGHTS = np.array(
    [
        (1.35, -2.05),  # for any option
        (-0.65, 1.85),  # the log of its count
        (0.15, 1.0),  # the log of its share of its source's occurrences, plus 1
        (0.5, 0.1),  # its confidence, from -1 to 1
        (1.1, -0.25),  # half its source's words but one
        (0.15, 2.65),  # its source's words times its match's squared similarity
        (-0.7, -0.85),  # half of what its target has more words than its source
        (-0.1, -0.1),  # the same, unsigned
        (-0.1, 0.6),  # whether its source is one word
        (1.0, 3.0),  # its rare words, if it is a term: less if the matches disagree on it
        (0.0, 6.0),  # a term's new target words, which no language model likes
    ],
    np.float32,
)
"""For a phrase pair that the model has, and for one that it lacks."""

# For the pieces of each n-gram order:
SEARCH_WEIGHTS = np.array([0.8, 0.9])
"""Within a rule, during search."""
LIST_WEIGHTS = np.array([0.2, 1.4, 1.85, 0.65])
"""In a whole hypothesis, among a system's best few."""
RESCORING_WEIGHTS = np.array([0.2, 0.4, 0.4, 0.2])
"""In the rescorer, on the scale of its scores."""

LIST_SIZE = 10
