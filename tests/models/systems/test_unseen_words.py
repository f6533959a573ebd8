from motet_models.bundle import Bundle
from motet_models.nmt.placeholders import numbered_placeholder
from motet_models.systems.unseen_words import UnseenWords


def test_a_word_that_the_corpus_lacks_has_the_dictionarys_translation(models):
    found = UnseenWords(Bundle.open(models / "zh-en")).in_text("我们没有芒果，喜欢咖啡。")
    assert found == {"芒果": "mango"}


def test_a_name_without_a_translation_is_copied(models):
    text = f"I like Brandtsen at {numbered_placeholder('time', 0)}."
    found = UnseenWords(Bundle.open(models / "en-zh")).in_text(text)
    assert found == {"Brandtsen": "Brandtsen"}
