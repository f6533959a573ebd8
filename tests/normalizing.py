"""Drives a normalizer without a decoder."""

import random

from motet_shared.documents import FinishOptions, PrepareOptions, TranslatedDocument
from motet_shared.nbest import NBest
from motet_shared.symbols import marker


def prepare(normalizer, text, **options):
    (document,) = normalizer.prepare(PrepareOptions(**options), [text])
    return document


def finish(normalizer, text, *lists, alternatives=0, script="", **options):
    """Finishes a text with the given hypotheses for each sentence."""
    nbests = tuple(map(_nbest, lists))
    item = TranslatedDocument(prepare(normalizer, text, script=script, **options), nbests)
    return normalizer.finish(FinishOptions(alternatives, script), [item])[0]


def _nbest(lines):
    """`word@3` is a word that is linked to source position 3."""
    rows = [[(*word.split("@"), -1) for word in line.split()] for line in lines]
    words = [[word[0] for word in row] for row in rows]
    return NBest.of(words, links=[[int(word[1]) for word in row] for row in rows])


def echo(normalizer, document, order=list):
    """Finishes a document as if no word of it were known."""
    lists = []
    for sentence in document.sentences:
        spans = {span.position for span in sentence.spans}
        links = order(range(len(sentence.tokens)))
        words = [marker(at) if at in spans else sentence.tokens[at] for at in links]
        lists.append(NBest.of([words], links=[links]))
    return normalizer.finish(FinishOptions(), [TranslatedDocument(document, tuple(lists))])[0].text


PIECES = [
    *" \n\t\r\u3000\u00a0\x1c\x00\u200b\u200d\u0301\ufffc.,?!'\"“”。，()<>-_/:%{}&1９aZİß好們の😀",
    *["<s>", "</s>", "<unk>", "<3>", "<link>", "＜s＞", "|||", "Mr.", "'s", "http://", "- ", "the"],
]


def random_texts(count):
    generator = random.Random(0)

    def piece():
        if generator.random() < 0.8:
            return generator.choice(PIECES)
        point = generator.randrange(generator.choice([0x100, 0x3400, 0xD800, 0x110000]))
        return chr(point).encode(errors="replace").decode()

    return ["".join(piece() for _ in range(generator.randrange(40))) for _ in range(count)]
