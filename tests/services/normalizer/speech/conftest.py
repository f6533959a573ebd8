import pytest

from motet_models import parts
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Draft
from motet_services.normalizer.speech.normalizer import SpeechNormalizer
from motet_services.normalizer.speech.training import train_speech
from tests.corpus import dialogue_pairs


@pytest.fixture(scope="session")
def normalizers(tmp_path_factory):
    """Trained ones by language, and those with rules alone."""
    found = {}
    for pair, texts in zip(
        ("zh-en", "en-zh"), zip(*dialogue_pairs(2000), strict=True), strict=True
    ):
        for name in (pair[:2], f"{pair[:2]} rules"):
            with Draft.begin(tmp_path_factory.mktemp("speech"), pair) as draft:
                draft.save(parts.SOURCE_WORDS, Vocabulary(["toffee"]))
                if name == pair[:2]:
                    train_speech(draft, texts, "quick")
                found[name] = SpeechNormalizer(draft.publish())
    return found
