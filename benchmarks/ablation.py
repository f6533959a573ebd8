"""Translates with a model that lacks some of its parts."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from motet_models.bundle import Bundle
from motet_models.systems.statistical import StatisticalSystem
from motet_services.normalizer.service import Normalizer
from motet_shared.documents import FinishOptions, PrepareOptions, TranslatedDocument
from motet_shared.strategy import Decoding


def without(model: Bundle, part: str) -> Bundle:
    manifest = model.manifest
    kept = {file: one for file, one in manifest.checksums.items() if not file.startswith(part)}
    return Bundle(model.folder, replace(manifest, checksums=kept))


def translate(model: Bundle, texts: Sequence[str], drop_unknown: bool = False) -> list[str]:
    """By `phrase` alone, with no meaning check."""
    normalizer = Normalizer(model)
    documents = normalizer.prepare(PrepareOptions(drop_unknown=drop_unknown), texts)
    sentences = [sentence for document in documents for sentence in document.sentences]
    lists = iter(StatisticalSystem(model, "phrase").decode(Decoding("phrase"), sentences))
    items = [TranslatedDocument(one, (*islice(lists, len(one.sentences)),)) for one in documents]
    return [each.text for each in normalizer.finish(FinishOptions(), items)]
