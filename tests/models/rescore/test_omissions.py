from math import log

import numpy as np
import pytest

from motet_models import parts
from motet_models.align.lexicon import build_lexicon
from motet_models.arrays.types import frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Draft
from motet_models.rescore.bilingual import BilingualBatch
from motet_models.rescore.omissions import content_kept
from motet_models.rules.content import CONTENT_WORDS
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence


def test_only_a_missing_content_word_costs(tmp_path):
    source = Vocabulary(["的", *map(str, range(100)), "票"])
    target = Vocabulary(["of", "ticket", "fare"])
    givens, words = source.ids(["的", "票", "票"]), target.ids(["of", "ticket", "fare"])
    columns = (*np.array([givens, words], np.int32), np.array([0.9, 0.7, 0.09], np.float32))
    with Draft.begin(tmp_path, "zh-en") as draft:
        draft.save(parts.SOURCE_WORDS, source)
        draft.save(parts.TARGET_WORDS, target)
        draft.save(parts.FORWARD_LEXICON, build_lexicon(*frozen(columns)))
        nbest = NBest.of([["of", "ticket"], ["ticket"], ["ticket", "fare"], ["fare"], ["of"]])
        scores = content_kept(BilingualBatch(draft, [Sentence(("的", "票", "未知"))], [nbest]))
        assert scores == pytest.approx([0, 0, 0, log(0.5), log(0.05)], abs=1e-4)

        # A model that knows its content words minds even the commonest of them.
        draft.save(CONTENT_WORDS, np.equal(source.words, "的"))
        scores = content_kept(BilingualBatch(draft, [Sentence(("的", "票", "未知"))], [nbest]))
        assert scores == pytest.approx([0, *[log(0.05)] * 3, 0], abs=1e-4)
