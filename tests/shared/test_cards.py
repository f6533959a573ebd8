from motet_shared.cards import ModelCard, SystemCard


def test_a_decoder_holds_systems_by_name_or_by_kind():
    trained = dict.fromkeys(["phrase", "phrase@pinyin", "neural"], SystemCard())
    card = ModelCard("zh-en", "1", trained | {"deepl": SystemCard(is_outside=True)}, {})
    assert card.systems_named(["trained"]) == trained
    assert list(card.systems_named(["engines", "phrase", "hiero"])) == ["phrase", "deepl"]
