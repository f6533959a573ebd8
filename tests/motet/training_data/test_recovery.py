from collections import Counter

from motet.training_data.recovery import recover_pairs
from motet_models.bundle import Bundle
from motet_shared.text.parallel import tokenise_pairs
from tests.corpus import phrasebook_split


def test_nearly_every_pair_comes_back_from_the_tables(phrasebook_models):
    def counted(pairs):
        return Counter((" ".join(one).lower(), " ".join(other).lower()) for one, other in pairs)

    texts = phrasebook_split()[0][::20]
    recovered = counted(recover_pairs(Bundle.open(phrasebook_models / "zh-en")))
    missing = counted(tokenise_pairs("zh-en", texts)) - recovered
    assert missing.total() < 0.03 * len(texts)
