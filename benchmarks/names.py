"""The recogniser of names against the segmenter's tag for one token, on text that a model lacks.

    python -m benchmarks.names MODELS/zh-en TEST.tsv     (columns: Chinese, English)

The true names are labelled by program, from the English's capitals, their Pinyin and CC-CEDICT.
Only sentences whose every capital is explained count towards precision and recall.
"""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from sacrebleu import corpus_bleu

from benchmarks.ablation import translate, without
from motet.corpus import Example, read_corpus
from motet_models.bundle import Bundle
from motet_models.names.labels import LabelledText
from motet_models.names.lexicon import build_lexicon
from motet_models.names.training import NAME_MODEL, NameModel, label_pairs
from motet_models.names.translation import NameTranslator
from motet_services.normalizer.service import Normalizer
from motet_shared.documents import PrepareOptions
from motet_shared.languages import language
from motet_shared.text.parallel import tokenise_pairs
from motet_shared.text.people import people_finders
from motet_shared.text.spans import MASK, find_spans

Finder = Callable[[str], Iterable[Sequence[object]]]
"""Gives the start and the end of each name first."""


def report_recognition(model: Bundle, examples: Sequence[Example]) -> None:
    names, speller = NameModel.load(model), NameTranslator.load(model)
    if not names:
        raise SystemExit("the model has no recogniser of names: train it with --set names=true")
    zh, en = language("zh"), language("en")
    # Other rules find a name that has a title, before either of these sees it.
    untitled = [e for e in examples if not find_spans(e.source, people_finders(zh, en))]
    pairs = tokenise_pairs("zh-en", [(each.source, each.references[0]) for each in untitled])
    labelled = [*label_pairs(pairs, build_lexicon({}, use_cedict=True))]
    print(f"{sum(len(each.names) for each in labelled)} names in {len(labelled)} sentences")

    def tagged(text: str) -> Iterator[tuple[int, int]]:
        words = [word for _, word in zh.source_tokens(text)]
        for word, end in zip(words, accumulate(map(len, words)), strict=True):
            if speller.translate(word):
                yield end - len(word), end

    _report_scores("segmenter's tag", tagged, labelled, {*names.seen})
    _report_scores(
        "recogniser", lambda t: names.recogniser.recognise(t).names, labelled, {*names.seen}
    )


def _report_scores(
    title: str, find: Finder, labelled: Sequence[LabelledText], seen: set[str]
) -> None:
    """A name is right if both of its ends are."""
    found = {(row, *name[:2]) for row, one in enumerate(labelled) for name in find(one.text)}
    true = {(row, *name[:2]) for row, one in enumerate(labelled) for name in one.names}
    new = {
        (row, start, end) for row, start, end in true if labelled[row].text[start:end] not in seen
    }
    print(
        f"{title:16} precision {len(found & true) / max(len(found), 1):.1%}, "
        f"recall {len(found & true) / max(len(true), 1):.1%}, "
        f"and {len(found & new) / max(len(new), 1):.1%} of the {len(new)} new names"
    )


def report_translation(title: str, model: Bundle, examples: Sequence[Example]) -> None:
    sources, references = [e.source for e in examples], [e.references[0] for e in examples]
    normalizer = Normalizer(model)
    normalizer.prepare(PrepareOptions(), sources[:200])
    began = time.process_time()
    documents = normalizer.prepare(PrepareOptions(), sources)
    seconds = time.process_time() - began
    spelt = [
        (span.text.lower().split()[0] in reference.lower(), unknown.is_doubtful)
        for document, reference in zip(documents, references, strict=True)
        for sentence, layout in zip(document.sentences, document.layouts, strict=True)
        for unknown in sentence.unknown
        for span in sentence.spans
        if unknown.start <= span.position < unknown.end and layout.written[span.position] != MASK
    ]
    print(
        f"{title:16} BLEU {corpus_bleu(translate(model, sources), [references]).score:.2f}, "
        f"{1e6 * seconds / len(sources):.0f} µs to prepare a line, {len(spelt)} names written, "
        f"{sum(is_right for is_right, _ in spelt)} as in the reference, "
        f"{spelt.count((False, False))} otherwise and with no warning"
    )


def main(folder: str, test_file: str) -> None:
    model, examples = Bundle.open(Path(folder)), read_corpus(test_file, "zh-en", "zh,en")
    report_recognition(model, examples)
    report_translation("segmenter's tag", without(model, NAME_MODEL), examples)
    report_translation("recogniser", model, examples)


if __name__ == "__main__":
    main(*sys.argv[1:])
