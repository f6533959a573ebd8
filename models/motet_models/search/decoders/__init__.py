"""Each decoder is a choice of driver, rules and scorers.

Beside their own, they all have these features:

    phrase-forward, -backward    a rule's relative frequency, with modified Kneser-Ney smoothing
    lexical-forward, -backward   the product of its words' translation probabilities
    lm, words, phrases           the language model, and two counts
    unknown                      a fixed cost for each word that no rule covers, and is copied

A rule can also have these, as the recipe and the language pair allow:

    agreement                    the log of how many of the alignments have it
    dictionary, pinyin, linked   whether it is a dictionary entry, a name or a word's commonest link
    changed-negations            less 1 for each negation that it drops or invents
    dropped-facts, invented-facts    likewise for numbers, units, currencies and key terms
    dropped-words, invented-words    likewise for content words
"""
