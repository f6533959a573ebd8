"""Features of whole hypotheses, computed for many n-best lists at once.

A feature without a weight is not computed, and one whose part a model lacks is absent. A posterior
is the softmax of a list's scores.

From the list alone:

    margin                   the hypothesis's score less the best of the list
    1-gram-posterior, ...    the log posterior of its n-grams up to 4, divided by its length
    n-gram-frequency         the share of the list that has each of its n-grams, likewise
    expected-bleu            smoothed BLEU against the list's expected n-gram counts and length
    length-posterior         the log posterior of its length
    length-ratio             target tokens for each source token

From trained models:

    ibm1-forward, -backward  IBM Model 1, of the target given the source and the reverse
    ibm3-forward, -backward  IBM Model 3 likewise, under the decoder's links
    hypergeometric           how unlikely chance is to put the linked words together so often
    mutual-information       the linked words' pointwise mutual information
    reordering-rules         the probability of the order of neighbouring words' translations
    word-lm, word-class-lm   longer language models, of words and of word classes
    question-type            whether it opens and ends as its source's type of question does
    question                 an older model's simpler form of that
    neighbours               n-gram overlap with the translations of similar training sentences
    joint-forward            a neural joint model of the target, from left to right
    joint-mirrored           the same from right to left
    joint-backward           the same of the source, which notices untranslated words
    predicted-1-grams, ...   how many of its n-grams up to 4 a network expects from the source

For a target that decoders write as characters, after cutting it into words:

    segmented-lm, segmented-class-lm, segmented-words

For faults that BLEU barely sees, so that tuning keeps their weights above a floor:

    content-kept             whether each content word of the source has a likely translation
    meaning-mismatches       less 1 for each negation, number, currency or key term that differs
"""
