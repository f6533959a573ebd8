"""`motet train`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from motet.cli.options import canonical_pair

if TYPE_CHECKING:
    from motet_models.bundle import Bundle


def command(
    pair: Annotated[str, Option(help="The source and target languages, such as zh-en.")],
    out: Annotated[Path, Option(metavar="DIR", help="The model is written to DIR/NAME.")],
    corpus: Annotated[
        list[str] | None,
        Option(
            metavar="FILE",
            help="Pairs as TSV, CSV, JSON Lines, TMX, XLIFF or PO, or aligned files joined by "
            "commas. Repeat it for more corpora. `phrasebook` is Motet's own, for zh-en and en-zh.",
        ),
    ] = None,
    name: Annotated[
        str | None, Option(help="The model's name, to keep several for a pair. Default: the pair.")
    ] = None,
    base: Annotated[
        str | None,
        Option(
            metavar="DIR|starter",
            help="A model to extend: the new one learns its pairs too, and takes its recipe.",
        ),
    ] = None,
    dev: Annotated[
        str | None,
        Option(metavar="FILE", help="Pairs to tune on. Without it, some are held out."),
    ] = None,
    speech_dev: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="A recogniser's output, the true text, then any translations: a TSV, or aligned "
            "files joined by commas.",
        ),
    ] = None,
    columns: Annotated[
        str | None,
        Option(help="The languages of a table's columns, such as en,zh, if not the pair's order."),
    ] = None,
    encoding: Annotated[str, Option(help="For every text file, such as gb18030.")] = "utf-8",
    preset: Annotated[
        str | None,
        Option(
            envvar="MOTET_PRESET",
            help="quick, default, neural, full, or a paper's system such as i2r-2010. "
            "Default: `default`, or the base's recipe.",
        ),
    ] = None,
    decoders: Annotated[
        str | None,
        Option(help="Decoders joined by commas, or all, in place of the preset's."),
    ] = None,
    pretrained: Annotated[
        str | None,
        Option(
            metavar="ID|DIR",
            help="A Hugging Face translation model, to add as the system neural. It is "
            "fine-tuned on the corpus or, without one, served as it is.",
        ),
    ] = None,
    neural_minutes: Annotated[
        float | None, Option(metavar="N", help="The most minutes to train the system neural for.")
    ] = None,
    recipe: Annotated[
        Path | None, Option(metavar="FILE", help="A TOML file of options that change the preset.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="One such option. Repeat it for more."),
    ] = None,
    trees: Annotated[
        list[str] | None,
        Option(metavar="LANGUAGE=FILE", help="Trees of one side of the corpus, in CoNLL-U."),
    ] = None,
    target_text: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="More text in the target language, for a further model of it."),
    ] = None,
    dictionary: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Terms and their translations, in the form of a corpus."),
    ] = None,
    no_dictionary: Annotated[
        bool,
        Option("--no-dictionary", help="Leave out CC-CEDICT, the built-in Chinese dictionary."),
    ] = False,
    licence: Annotated[
        list[str] | None,
        Option(metavar="FILE=LICENCE", help="Such a file's or a corpus's, for the credits."),
    ] = None,
    gold_links: Annotated[
        Path | None,
        Option(metavar="FILE", help="Word-aligned pairs, for the discriminative aligner."),
    ] = None,
    seed: Annotated[
        int, Option(envvar="MOTET_SEED", min=0, help="The same seed and input give the same model.")
    ] = 0,
) -> None:
    """Train and tune a model on parallel text."""
    from motet.corpus import phrasebook, read_corpus, read_lines
    from motet.speech.dev import read_speech_dev
    from motet.training import AuxiliaryData, import_pretrained, train
    from motet.training.gold_links import parse_gold_links
    from motet.training.inputs import parse_licences
    from motet.training.neural import assisted_first_process
    from motet.training.progress import ConsoleProgress
    from motet.training.recipe import read_options
    from motet_shared.errors import InputError

    if assisted_first_process():
        return
    given = {"decoders": decoders, "pretrained": pretrained, "neural-minutes": neural_minutes}
    options = read_options(recipe, settings or ())
    options |= {option: value for option, value in given.items() if value is not None}
    progress, corpus = ConsoleProgress(), corpus or []
    if not corpus and base is None:
        if "pretrained" not in options:
            raise InputError("give a --corpus to learn from, or a --pretrained model")
        unused = (dev, speech_dev, trees, target_text, dictionary, gold_links)
        if any(unused) or len(options) > 1:
            raise InputError(
                "without a --corpus nothing is trained or tuned: give only --pretrained"
            )
        report(import_pretrained(options["pretrained"], pair, out, name=name, progress=progress))
        return
    if no_dictionary:
        options["dictionary"] = False
    outside = [
        *map(str, target_text or ()),
        *(dictionary or ()),
        *([str(gold_links)] if gold_links else ()),
    ]
    if not (corpus or outside or options or preset or dev or speech_dev or trees):
        raise InputError("give a --corpus to extend the base with")
    licences = parse_licences(outside, licence or (), corpus)
    corpora = [read_corpus(spec, pair, columns, encoding, progress.note) for spec in corpus]
    first, *others = corpora or [[]]
    if any(map(phrasebook.is_phrasebook, corpus)):
        progress.note(phrasebook.CREDIT)
        licences |= phrasebook.RESOURCE
    extras = AuxiliaryData(
        [line for file in target_text or () for line in read_lines(file, encoding)],
        [
            entry
            for spec in dictionary or ()
            for entry in read_corpus(spec, pair, columns, encoding, progress.note)
        ],
        parse_gold_links(read_lines(gold_links, encoding), str(gold_links)) if gold_links else (),
        read_speech_dev(speech_dev, pair, encoding) if speech_dev else None,
        licences,
    )
    model = train(
        first,
        pair,
        out,
        name=name,
        base=None if base is None else _base_folder(base, pair),
        further_corpora=others,
        dev=None if dev is None else read_corpus(dev, pair, columns, encoding, progress.note),
        preset=preset,
        options=options,
        trees={code: Path(file) for code, _, file in (each.partition("=") for each in trees or ())},
        extras=extras,
        seed=seed,
        progress=progress,
    )
    report(model)


def report(model: "Bundle") -> None:
    from motet.versions import training_notes
    from motet_models.versions.folder import ModelFolder

    folder, version = model.folder.parent, model.card.version
    is_served = ModelFolder(folder).current == version
    print(f"Wrote {folder}, version {version}" + ("" if is_served else ", which is not served"))
    for note in training_notes(folder):
        print(note, file=sys.stderr)


def _base_folder(base: str, pair: str) -> Path:
    from motet.starter import PAIRS, starter_models
    from motet_shared.errors import InputError

    if base != "starter":
        return Path(base)
    if (pair := canonical_pair(pair)) not in PAIRS:
        raise InputError(f"the starter has {' and '.join(PAIRS)}: train {pair} without --base")
    return starter_models(pairs=[pair]) / pair
