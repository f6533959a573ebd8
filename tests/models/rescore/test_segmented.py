from functools import partial

import numpy as np

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.rescore.linked import LinkedText
from motet_models.rescore.segmented import segmented_scores, train_segmented_models
from motet_models.segmentation import segmenter_words
from motet_shared.languages import language

TEXT = [[*line] for line in ["我喜欢火车站。", "我喜欢咖啡。", "火车站很大。", "咖啡很好。"] * 5]


def test_characters_are_joined_into_the_corpus_s_words_and_scored_as_those():
    tokens = Vocabulary.counted(TEXT)
    cut = partial(segmenter_words, language("zh"))
    models = train_segmented_models(tokens.encode(TEXT), tokens, cut)
    words = tokens.encode([[*"我喜欢火车站。"], [*"我欢喜车火站。"], [*"我喜欢茶"], []])
    links = np.zeros(len(words.values), np.int32)
    scores = segmented_scores(models, LinkedText(words, np.arange(4), words, links))
    assert scores[:, 2].tolist() == [4, 7, 3, 0]
    assert (scores[0, :2] > scores[1, :2] + 5).all()
    assert np.isfinite(scores).all()
