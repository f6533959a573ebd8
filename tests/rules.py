"""A model's phrase pairs, each with its features."""

from motet_models.parts import PHRASES, vocabularies
from motet_models.rules.table import FIRST_EXTRACTED_RULE, Grammar, features_of, source_sides


def table_of(model):
    (table, names), (source_words, target_words) = model.load(PHRASES, Grammar), vocabularies(model)
    found = {}
    for rule, source in enumerate(source_words.decode(source_sides(table))):
        words = table.symbols["word"][slice(*table.rules[["first_symbol", "last_symbol"]][rule])]
        target = " ".join(target_words.words[word] for word in words)
        if rule >= FIRST_EXTRACTED_RULE:
            features = dict(zip(names, features_of(table, rule), strict=True))
            found.setdefault((" ".join(source), target), features)
    return found
