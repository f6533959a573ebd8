"""How the words that a corpus lacks are translated, and how many lines keep any Chinese.

python -m benchmarks.unknown MODELS TEST.tsv [STRATEGY]     (columns: Chinese, English)
"""

import re
import sys
from pathlib import Path

from motet.corpus import read_corpus
from motet.translator import Translator
from motet_models.dictionary.options import ORIGINS
from motet_shared.stages import DECODE
from motet_shared.strategy import Decoding

_HAN = re.compile("[㐀-鿿\U00020000-\U0003ffff]")


def main(models: str, test_file: str, strategy: str = "best") -> None:
    sources = [example.source for example in read_corpus(test_file, "zh-en", "zh,en")]
    with Translator(Path(models)) as translator:
        outputs = translator.translate(sources, "zh", "en", strategy)
        documents = translator.prepare("zh-en", sources)
        sentences = [sentence for document in documents for sentence in document.sentences]
        lists = translator.call(DECODE, "zh-en", Decoding("phrase"), sentences)

    left = sum(bool(_HAN.search(output)) for output in outputs)
    print(
        f"lines with Chinese under {strategy}: {left} of {len(outputs)} ({left / len(outputs):.2%})"
    )
    layouts = [layout for document in documents for layout in document.layouts]
    print(f"tokens that are, or are part of, unknown words: {sum(len(s.unknown) for s in layouts)}")
    for origin in ORIGINS:
        count = sum(one.features[0, one.names.index(origin)] for one in lists)
        print(f"{origin} rules that `phrase` chose: {count:.0f}")
    names = sum(
        bool(_HAN.match(layout.written[span.position]))
        for sentence, layout in zip(sentences, layouts, strict=True)
        for span in sentence.spans
    )
    print(f"names that the normalizer wrote in Pinyin: {names}")


if __name__ == "__main__":
    main(*sys.argv[1:])
