"""What rules pay for changing a meaning, in a tiny English to Chinese model."""

import numpy as np
import pytest

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Draft
from motet_models.lm.estimate import train_ngram_model
from motet_models.parts import LANGUAGE_MODEL, PHRASES, SOURCE_WORDS, TARGET_WORDS, vocabularies
from motet_models.rules import meaning
from motet_models.rules.phrases import extract_phrases
from motet_models.rules.table import Grammar, features_of, source_sides, target_sides, with_features
from motet_models.search.particles import ParticleSearcher
from motet_models.search.spec import DecoderTrainingData
from motet_models.search.storage import save_phrases, train_system
from motet_shared.sentence import Sentence

# Each pair has its links, as source and target positions, and how often the corpus has it.
PAIRS = [
    ("i can swim", "我不能游", "00 11 12 23", 9),
    ("i can", "我能", "00 11", 1),
    ("i can 't", "我不能", "00 12 21", 1),
    ("five dollars", "五元", "00 11", 9),
    ("dollars", "美元", "00 01", 1),
    ("yuan", "美元", "00 01", 1),
    ("the red door", "门", "20", 1),
    ("the door", "红门", "11", 1),
    ("the red", "红", "10", 30),
    ("you swim ?", "你游吗？", "00 11 22 23", 9),
    ("who ?", "谁？", "00 11", 1),
    ("do you", "你", "10", 1),
    ("huh", "吗", "00", 1),
    ("not red", "红", "10", 1),
]


@pytest.fixture
def draft(tmp_path):
    rows = [pair for pair in PAIRS for _ in range(pair[3])]
    sources, targets = [row[0].split() for row in rows], [[*row[1]] for row in rows]
    words = Vocabulary.counted(sources), Vocabulary.counted(targets)
    links = Ragged.of([[*map(int, row[2].replace(" ", ""))] for row in rows])
    corpus = AlignedCorpus(words[0].encode(sources), words[1].encode(targets), links)
    draft = Draft(tmp_path / "draft", "en-zh", tmp_path / "en-zh")
    draft.save(SOURCE_WORDS, words[0])
    draft.save(TARGET_WORDS, words[1])
    draft.save(LANGUAGE_MODEL, train_ngram_model(corpus.target, len(words[1]), 3))
    save_phrases(draft, extract_phrases(corpus, *words))
    for system in ("phrase", "hiero"):
        train_system(draft, system, DecoderTrainingData(corpus, None, None))
    return draft


def translate(draft, system, *texts):
    lists = ParticleSearcher(draft, system).search([Sentence((*each.split(),)) for each in texts])
    return ["".join(nbest.hypothesis(0)) for nbest in lists]


@pytest.mark.parametrize("system", ["phrase", "hiero"])
def test_a_rare_faithful_rule_beats_a_common_one_that_changes_the_meaning(draft, system):
    texts = "i can swim", "i can 't swim", "five dollars"
    assert translate(draft, system, *texts) == ["我能游", "我不能游", "五美元"]


@pytest.mark.parametrize("system", ["phrase", "hiero"])
def test_only_a_question_for_yes_or_no_gets_the_particle(draft, system):
    texts = "who swim ?", "do you swim ?", "who can swim ?"
    assert translate(draft, system, *texts) == ["谁游？", "你游吗？", "谁能游？"]


def test_no_word_is_left_without_a_rule(draft):
    assert translate(draft, "phrase", "yuan", "huh") == ["美元", "吗"]


def test_content_words_cost_and_function_words_are_free(draft):
    (table, names), (source, target) = draft.load(PHRASES, Grammar), vocabularies(draft)
    sides = zip(source.decode(source_sides(table)), target.decode(target_sides(table)), strict=True)
    counts = -features_of(table)[:, [*map(names.index, meaning.CONTENT_FEATURES)]]
    found = {(" ".join(a), "".join(b)): (*row,) for (a, b), row in zip(sides, counts, strict=True)}
    assert found["the red", "红"] == (0, 0)
    assert found["the red door", "门"] == (1, 0)
    assert found["door", "红门"] == (0, 1)
    assert found["not red", "红"] == (1, 0)


def test_a_grammar_gets_the_same_features_in_small_batches(draft, monkeypatch):
    table, names = draft.load(PHRASES, Grammar)
    own = names.index(meaning.DROPPED_WORDS)
    draft.save(PHRASES, Grammar(with_features(table, features_of(table)[:, :own]), names[:own]))
    monkeypatch.setattr(meaning, "_RULES_AT_ONCE", 7)
    words = Ragged.of([[3]])
    meaning.add_meaning_features(
        draft, PHRASES, AlignedCorpus(words, words, Ragged.of([[0, 0]])), True
    )
    facts = slice(names.index(meaning.NEGATIONS), None)
    assert np.array_equal(
        features_of(draft.load(PHRASES, Grammar).table)[:, facts], features_of(table)[:, facts]
    )
