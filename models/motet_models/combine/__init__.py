"""Ways to make one n-best list out of several.

A step gives its hypotheses named features, and ranks them by the sum of weight times feature. The
raw scores of two systems are never compared. Steps use a posterior, which is the softmax of a
list's scores, or a margin, which is a score less the best of its list.

`pool`, `concatenate`, `mbr` and `expand`:

    from:INPUT               1 if that input listed the hypothesis
    margin:INPUT             its margin there or, if it was not listed, that of the input's last
    consensus                the log of its mean posterior over the inputs
    expected-bleu            for `mbr`: smoothed BLEU against the pool's expected n-gram counts

They also pass on the features that all inputs have. To `expand`, its new hypotheses are one more
input, named `expansion`.

`select`:

    ibm1-forward, -backward  IBM Model 1 in each direction
    2-gram-lm, 3-gram-lm, lm two short language models, and one of 5-grams or longer
    words                    a word bonus

`vote`:

    votes, votes:INPUT       the inputs that have it first, in all and one by one
    ranks, ranks:INPUT       likewise, 1 over its rank

A confusion network takes its word order from the backbone, which is the hypothesis of highest
expected BLEU. Its features are summed over a path:

    words, empty-arcs, lm    two penalties, and the decoders' language model
    word-votes, log-votes    the mean posterior of the hypotheses that take each arc, and its log
    2-gram-votes, ...        the mean posterior of those that have each n-gram, up to 4
    2-grams-seen, ...        1 for each n-gram that any hypothesis has
    backbone-votes, -bleu    the backbone's mean posterior, and its expected BLEU
    ...-votes:INPUT          how far that input's vote is above the mean, so an absent one agrees
    commas, marks, short-words, long-words, compounds, capitalised    the words of each kind
"""
