import gzip
from itertools import pairwise

import pytest

from motet.moses.exporter import export_moses
from motet.moses.importer import import_moses
from motet_models.bundle import Bundle
from motet_services.decoder.service import Decoder
from motet_services.normalizer.service import Normalizer
from motet_shared.documents import PrepareOptions
from motet_shared.errors import InputError
from motet_shared.strategy import Decoding
from tests.commands import run_motet
from tests.corpus import dialogue_pairs


def test_a_round_trip_keeps_translations_and_scores(models, tmp_path):
    exported = run_motet("export-moses", "--models", models, "--pair", "zh-en", "--out", tmp_path)
    assert exported.returncode == 0, exported.stderr
    assert "CC-CEDICT: CC BY-SA" in (tmp_path / "CREDITS.txt").read_text()
    lines = gzip.decompress((tmp_path / "phrase-table.gz").read_bytes()).splitlines()
    pairs = [line.split(b" ||| ")[0] + b" |||" for line in lines]
    assert all(one <= other for one, other in pairwise(pairs))
    assert any(b"&apos;" in line for line in lines)

    original = Bundle.open(models / "zh-en")
    imported = import_moses(tmp_path / "moses.ini", "zh-en", tmp_path / "models")
    texts = [chinese for chinese, _ in dialogue_pairs(40, seed=5)]
    documents = Normalizer(original).prepare(PrepareOptions(), texts)
    sentences = [document.sentences[0] for document in documents]
    before, after = (
        Decoder(model).decode(Decoding("phrase", 1, 1000), sentences)
        for model in (original, imported)
    )
    assert [one.hypothesis(0) for one in after] == [one.hypothesis(0) for one in before]
    scores = [one.scores[0] for one in before]
    assert [one.scores[0] for one in after] == pytest.approx(scores, abs=1e-3)


def test_an_existing_system_is_not_overwritten(models, tmp_path):
    (tmp_path / "moses.ini").write_text("mine")
    with pytest.raises(InputError, match="already holds"):
        export_moses(Bundle.open(models / "zh-en"), tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
