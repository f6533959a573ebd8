from motet_shared.cards import ModelCard, SystemCard


def model_card(systems=(), strategies=None, pair="zh-en", version="1", name=""):
    """The card of a model whose systems all take tokens."""
    return ModelCard(
        pair, version, dict.fromkeys(systems, SystemCard()), strategies or {}, name=name
    )
