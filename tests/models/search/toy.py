"""A small random model, both as a bundle and in plain Python for the oracles."""

import random
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import BEGIN, END, Vocabulary
from motet_models.bundle import Draft
from motet_models.lm.estimate import estimate_ngrams
from motet_models.lm.model import build_model, score_sentences
from motet_models.parts import LANGUAGE_MODEL, SOURCE_WORDS, TARGET_WORDS
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.table import features_of, source_sides, target_sides
from motet_models.search.searcher import Searcher
from motet_models.search.spec import DecoderTrainingData
from motet_models.search.storage import (
    load_system,
    save_phrases,
    set_weights,
    system_settings,
    train_system,
)
from motet_models.syntax.treebank import Treebank
from motet_shared.sentence import Sentence, Tree

SOURCE = Vocabulary(["A", "B", "C", "D", ",", "<num>"])
TARGET = Vocabulary(["a", "b", "c", "d", "e", "<num>"])
UNBOUNDED = {"pop_limit": 40_000, "beam_threshold": 1e9}


@dataclass
class Rule:
    target: tuple
    links: tuple
    features: dict
    reordering: tuple = (0.0,) * 6
    number: int = 0


class Toy:
    def __init__(self, folder, seed, order=3):
        self.random = random.Random(seed)
        self.rules = self._random_rules()
        self.corpus = self._random_corpus()
        treebanks = (
            Treebank("xx", text, words, {each: self.tree(each) for each in words.decode(text)})
            for text, words in zip(self.corpus, (SOURCE, TARGET), strict=False)
        )
        self.data = DecoderTrainingData(self.corpus, *treebanks)
        orders = estimate_ngrams(self.corpus.target, len(TARGET), order)
        self.order = order
        self.ngrams = {
            tuple(words): (float(logprob), float(backoff))
            for ngrams in orders
            for words, logprob, backoff in zip(ngrams.words.tolist(), *ngrams[1:], strict=True)
        }
        self.draft = Draft(folder / "draft", "xx-yy", folder / "xx-yy")
        self.draft.save(SOURCE_WORDS, SOURCE)
        self.draft.save(TARGET_WORDS, TARGET)
        self.draft.save(LANGUAGE_MODEL, build_model(orders))
        save_phrases(self.draft, self.ruleset())

    def searcher(self, name, weights=None, **limits):
        """A system with its initial weights shaken, and then `weights` set."""
        train_system(self.draft, name, self.data, limits)
        initial, shaker = system_settings(self.draft, name).weights, random.Random(0)
        shaken = {key: value + shaker.uniform(-0.02, 0.05) for key, value in initial.items()}
        set_weights(self.draft, name, shaken | (weights or {}))
        return Searcher(self.draft, name)

    def ranked_rules(self, name):
        """A system's rules as it keeps them: for each source side, a list of Rule."""
        spec, ranking = load_system(self.draft, name)
        table, rules = spec.table, defaultdict(list)
        sources, targets = source_sides(table), target_sides(table)
        for number in ranking.options["rule"].tolist():
            source, target = (
                tuple(symbol if symbol < 0 else words.words[symbol] for symbol in side.row(number))
                for side, words in ((sources, SOURCE), (targets, TARGET))
            )
            rule = table.rules[number]
            links = table.links[rule["first_symbol"] : rule["last_symbol"]].tolist()
            features = dict(
                zip(spec.layout.names, features_of(table, number).tolist(), strict=False)
            )
            reordering = table.orientations[[rule["backward"], rule["forward"]]].ravel().tolist()
            rules[source].append(Rule(target, links, features, reordering, number))
        return dict(rules)

    def sentence(self, length, words="ABCD,"):
        return tuple(self.random.choices(words, k=length))

    def tree(self, tokens):
        """A projective tree, in which the latest letter of any span governs it."""
        heads = [0] * len(tokens)

        def grow(start, end, head):
            if start < end:
                top = max(range(start, end), key=lambda position: tokens[position])
                heads[top] = top if head is None else head
                grow(start, top, top)
                grow(top + 1, end, top)

        grow(0, len(tokens), None)
        relations = tuple("sro"[1 + np.sign(at - head)] for at, head in enumerate(heads))
        return Tree(tuple(heads), tuple("NV"[token.lower() > "b"] for token in tokens), relations)

    def parsed(self, tokens):
        return Sentence(tokens, tree=self.tree(tokens))

    def lm_score(self, words):
        ids = (BEGIN, *TARGET.ids(words), END)
        ends = range(2, len(ids) + 1)
        return sum(self._logprob(ids[max(0, end - self.order) : end]) for end in ends)

    def _logprob(self, ngram):
        if ngram in self.ngrams:
            return self.ngrams[ngram][0]
        return self.ngrams.get(ngram[:-1], (0, 0))[1] + self._logprob(ngram[1:])

    def _random_rules(self):
        pick, rules = self.random, defaultdict(list)
        sources = [*"ABC,"] * 2 + [self.sentence(pick.choice([2, 2, 3])) for _ in range(14)]
        for source in map(tuple, sources):
            target = tuple(pick.choices("abcde", k=pick.choice([1, 1, 2, 3])))
            links = tuple(pick.randrange(-1, len(source)) for _ in target)
            features = {"phrase-forward": -3 * pick.random(), "words": len(target), "phrases": 1}
            reordering = tuple(-2 * pick.random() for _ in range(6))
            rules[source].append(Rule(target, links, features, reordering))
        counted = {"phrase-forward": 0, "words": 2, "phrases": 1}
        rules["A", "<num>"].append(Rule(("<num>", "a"), (1, 0), counted))
        return dict(rules)

    def ruleset(self):
        sources, rules = zip(
            *((source, rule) for source, rules in self.rules.items() for rule in rules), strict=True
        )
        return RuleSet(
            SOURCE.encode(sources),
            TARGET.encode(rule.target for rule in rules),
            np.array([link for rule in rules for link in rule.links], np.int32),
            ("phrase-forward",),
            np.array([[rule.features["phrase-forward"]] for rule in rules], np.float32),
            np.array([rule.reordering for rule in rules], np.float32),
        )

    def _random_corpus(self):
        """Pairs linked one to one, in which the word after a B moves in front of it."""
        sources = [self.sentence(self.random.randint(1, 6), "ABCD") for _ in range(150)]
        targets, links = [], []
        for source in sources:
            order = list(range(len(source)))
            if "B" in source[:-1]:
                at = source.index("B")
                order[at : at + 2] = at + 1, at
            targets.append([self.random.choice(source[at].lower() * 4 + "e") for at in order])
            links.append([n for pair in sorted(zip(order, range(6), strict=False)) for n in pair])
        return AlignedCorpus(SOURCE.encode(sources), TARGET.encode(targets), Ragged.of(links))


def options(rules, words):
    """The rules for a source phrase. A word without any is copied."""
    if words in rules or len(words) > 1:
        return rules.get(words, [])
    return [Rule(words, (0,), {"words": 1, "phrases": 1, "unknown": -100})]


def logprob(lm, symbols):
    """Of a whole sentence, under a model whose own tests vouch for it."""
    return float(score_sentences(lm, Ragged.of([symbols]))[0])


def weighted(features, weights):
    return sum(weights.get(name, 0) * value for name, value in features.items())


def assert_lists_the_best(nbest, derivations, size):
    """`derivations` are all (words, score) that there are."""
    best = {}
    for words, score in derivations:
        best[words] = max(score, best.get(words, -np.inf))
    found = [tuple(nbest.hypothesis(rank)) for rank in range(len(nbest))]
    assert len(set(found)) == len(found)
    np.testing.assert_allclose(nbest.scores, sorted(best.values(), reverse=True)[:size], atol=1e-4)
    np.testing.assert_allclose(nbest.scores, [best[words] for words in found], atol=1e-4)
