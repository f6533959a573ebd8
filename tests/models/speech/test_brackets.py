from motet_models.speech.brackets import Brackets, usual_brackets
from motet_models.speech.line import TranscriptLine
from motet_shared.languages import language


def test_brackets_return_where_the_corpus_usually_has_them():
    corpus = [
        *["Try Lucky Inn (West Gate).", "Is Lucky Inn (West Gate) full?"],
        *["Walk to the west gate.", "The west gate is shut.", "It is cheap (I think)."],
    ]
    lines = [TranscriptLine(text, language("en")) for text in corpus]
    spans = Brackets(usual_brackets(lines)).spans
    heard = "lucky inn west gate is near the west gate", "it is cheap i think"
    assert [[*spans(text.split())] for text in heard] == [[(2, 4)], []]
