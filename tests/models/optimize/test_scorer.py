import random
from functools import partial

import pytest
from sacrebleu.metrics import BLEU

from motet_models.optimize.bleu import corpus_bleu
from motet_models.optimize.metric_tokenizer import MetricTokenizer
from motet_models.optimize.scorer import DevSetScorer
from motet_shared.languages import language
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence, Span
from motet_shared.text.spacing import detokenise

SPAN = "Www.Example.org/a"
SENTENCE = Sentence(("<link>",), (Span(0, SPAN),))
# Phrases, since a clitic or a currency sign never stands alone.
PHRASES = {
    "en": ["i", "don 't", "it 's", "well-known", "15:30", "£ 5", "( so )", "no ,", "mr.", "<0>"],
    "zh": ["你", "好", "，", "ok", "15:30", "“ 对 ”", "wi-fi", "吗 ？", "<0>"],
}


@pytest.fixture(params=PHRASES)
def case(request):
    """Examples of one to three sentences, their lists, and sacreBLEU on finished text."""
    target, rng = language(request.param), random.Random(0)
    metric = BLEU(lowercase=True, tokenize=target.bleu_tokenizer)

    def words():
        return " ".join(rng.choices(PHRASES[target.code], k=rng.randint(0, 8))).split()

    def finish(sentences):
        filled = [[SPAN if word == "<0>" else word for word in one] for one in sentences]
        return " ".join(detokenise(target, one) for one in filled)

    sizes = [rng.randint(1, 3) for _ in range(80)]
    references = [[finish([words() for _ in range(size)]).upper() for _ in "ab"] for size in sizes]
    lists = [NBest.of([words() for _ in range(3)]) for _ in range(sum(sizes))]

    def reported(ranks):
        chosen = map(NBest.hypothesis, lists, ranks)
        texts = [finish([next(chosen) for _ in range(size)]) for size in sizes]
        return metric.corpus_score(texts, list(zip(*references, strict=True))).score

    tokenizer = MetricTokenizer(partial(detokenise, target), metric.tokenizer)
    return (
        DevSetScorer([[SENTENCE] * size for size in sizes], references, tokenizer),
        sizes,
        lists,
        reported,
    )


def test_bleu_is_that_of_the_finished_text(case):
    scorer, _, lists, reported = case
    assert scorer.bleu(lists) == pytest.approx(reported([0] * len(lists)))


def test_rows_add_up_when_one_sentence_of_each_example_changes(case):
    scorer, sizes, lists, reported = case
    ranks = [2 * (index == size // 2) for size in sizes for index in range(size)]
    rows = [3 * index + rank for index, rank in enumerate(ranks)]
    assert corpus_bleu(scorer.statistics(lists, lists)[rows]) == pytest.approx(reported(ranks))
