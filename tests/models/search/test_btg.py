import numpy as np

from motet_models.rules.meaning import CONTENT_FEATURES
from motet_models.search.decoders.hiero import Hiero
from motet_models.search.scorers.distortion import REORDERING_FEATURES
from motet_models.search.searcher import Searcher
from motet_models.search.spec import DecoderSettings
from motet_models.search.storage import save_system
from motet_shared.sentence import Sentence
from tests.models.search.toy import Toy


def test_monotone_phrases_straight_merges_and_glue_alone_agree(tmp_path):
    toy = Toy(tmp_path, 7, order=4)
    shared = {"phrase-forward": 0.3, "words": 0.2, "phrases": -0.1, "unknown": 1.0, "lm": 0.4}
    shared |= dict.fromkeys(CONTENT_FEATURES, 0.0)
    phrase = toy.searcher(
        "phrase", shared | dict.fromkeys(REORDERING_FEATURES, 0), distortion_limit=0
    )
    btg = toy.searcher("btg-bound", shared | {"order": 0, "inversions": -1000})
    Hiero.save_rules(toy.draft, toy.ruleset(), merges=False)
    save_system(toy.draft, "hiero", DecoderSettings(shared))
    sentences = [Sentence(toy.sentence(length, "ABC,")) for length in (3, 6, 9, 20)]
    monotone, straight, glued = (
        [nbest.scores for nbest in searcher.search(sentences, 5, 2000, 100)]
        for searcher in (phrase, btg, Searcher(toy.draft, "hiero"))
    )
    np.testing.assert_allclose(straight, monotone, atol=1e-4)
    np.testing.assert_allclose(glued, monotone, atol=1e-4)


def test_inversions_stay_inside_the_window_and_between_punctuation(tmp_path):
    searcher = Toy(tmp_path, 0).searcher("btg-bound", {"inversions": 5, "order": 0, "lm": 0})
    words = [f"w{position}" for position in range(16)]
    fits, too_wide, punctuated = searcher.search(
        [Sentence(tuple(source)) for source in (words[:15], words, ["x", "y", "、", "z", "w"])]
    )
    assert fits.hypothesis(0) == words[14::-1]
    assert too_wide.alignment(0).index(0) < too_wide.alignment(0).index(15)
    assert punctuated.hypothesis(0) == ["y", "x", "、", "w", "z"]
