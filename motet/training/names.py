"""The stage that trains the recogniser of Chinese names."""

from motet.training.context import TrainingContext
from motet.training_data.stored import StoredPairs
from motet_models.bundle import Draft
from motet_models.names.lexicon import build_lexicon
from motet_models.names.training import train_names
from motet_services.normalizer.meaning import RENDERINGS
from motet_shared.languages import language, parse_pair
from motet_shared.meaning.names import Renderings


def learns_names(context: TrainingContext) -> bool:
    """The labels come from a translation's Pinyin and capitals."""
    source, target = parse_pair(context.draft.card.pair)
    return context.recipe.names and source == "zh" and "Latin" in language(target).scripts


def train_name_recogniser(context: TrainingContext) -> None:
    save_name_recogniser(context.draft, context.recipe.dictionary)


def save_name_recogniser(draft: Draft, use_dictionary: bool) -> None:
    stored = StoredPairs.of(draft)
    assert stored
    rows = (pair for corpus in stored.corpora for pair in corpus)
    pairs = [(each.source_tokens.split(), each.target_tokens.split()) for each in rows]
    renderings = draft.load(RENDERINGS, Renderings)
    lexicon = build_lexicon(renderings, use_dictionary and draft.card.pair == "zh-en")
    train_names(draft, pairs, lexicon)
