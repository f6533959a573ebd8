"""Other word segmentations of the corpus, each of which gives a further alignment."""

from collections.abc import Sequence
from functools import partial

from motet.training.bitext import Bitext
from motet.training.recipe import Recipe
from motet_models.align.names import SegmentationName
from motet_models.align.projection import Resegmentation, resegment
from motet_models.bundle import Bundle
from motet_models.parts import vocabularies
from motet_models.segmentation import segmenter_words
from motet_models.views.characters import Characters
from motet_models.views.given import GivenSegmentation
from motet_models.views.hyphens import Hyphens
from motet_shared.languages import language, parse_pair
from motet_shared.languages.base import Language


def alternative_segmentations(model: Bundle, recipe: Recipe) -> list[SegmentationName]:
    """The recipe's segmentations but the model's own, which serves only to align by stems."""
    own, codes = _own_segmentation(model), parse_pair(model.card.pair)
    is_segmented = not set(codes).isdisjoint(Characters.languages)
    others = [name for name in dict.fromkeys(recipe.segmentations) if is_segmented and name != own]
    if not others and (recipe.stems or recipe.split_hyphens):
        return [own]
    return sorted(others, key=lambda name: name != "characters")


def resegmented(
    model: Bundle, bitext: Bitext, name: SegmentationName, recipe: Recipe
) -> tuple[Resegmentation, Resegmentation]:
    """Both sides in a segmentation, stemmed and split at hyphens too."""
    source, target = map(language, parse_pair(model.card.pair))
    source_words, target_words = vocabularies(model)
    segmentation = None if name == _own_segmentation(model) else name
    return (
        _resegment(model, source, source_words.decode(bitext.source), segmentation, recipe),
        _resegment(model, target, target_words.decode(bitext.target), segmentation, recipe),
    )


def _own_segmentation(model: Bundle) -> SegmentationName:
    source, _ = parse_pair(model.card.pair)
    return "segmenter" if source in Characters.languages else "characters"


def is_aligned_by_characters(model: Bundle, recipe: Recipe) -> bool:
    """Whether the model reads its source as words, and also aligns it by characters."""
    source, _ = parse_pair(model.card.pair)
    return source in Characters.languages and "characters" in recipe.segmentations


def _resegment(
    model: Bundle,
    side: Language,
    sentences: Sequence[Sequence[str]],
    segmentation: SegmentationName | None,
    recipe: Recipe,
) -> Resegmentation:
    if side.code not in Characters.languages:
        hyphens = Hyphens(model)
        cut = hyphens.cut if recipe.split_hyphens else list
        return resegment(sentences, cut, lambda word: _stem(hyphens.spell(word), recipe.stems))
    match segmentation:
        case "characters":
            return resegment(sentences, Characters(model).cut, str)
        case "given":
            return resegment(sentences, GivenSegmentation(model).cut, str)
        case "segmenter":
            return resegment(sentences, partial(segmenter_words, side), str)
        case None:
            return resegment(sentences, list, str)


def _stem(word: str, letters: int) -> str:
    return word[:letters] if letters and word.isalpha() else word
