"""How often the meaning check warns on references and on answers, and what it costs `fast`.

python -m benchmarks.meaning MODELS PAIR TEST.tsv     (columns: Chinese, English)
"""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.fleet.load import closed_loop, requests
from benchmarks.fleet.servers import NO_CACHE, Server, cpu_seconds, running
from motet.corpus import Example, read_corpus
from motet.translator import Translator
from motet_shared.languages import language, parse_pair
from motet_shared.meaning.contracts import CheckOptions, MeaningWarning
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.stages import CHECK, Candidates
from motet_shared.text import target_tokens

_ROUNDS = 9
_CONNECTIONS = 64
_WITHOUT_CHECK = """
from motet.cli import main
from motet_gateway.translation.run import Run
from motet_shared.meaning.contracts import CheckedList
async def unchecked(run, strategy, *_):
    return [*map(CheckedList, await run.answers(strategy))]
Run.checked_answers = unchecked
main()
"""


def reference_warnings(
    translator: Translator, pair: str, examples: Sequence[Example]
) -> list[tuple[MeaningWarning, ...]]:
    """Nothing is protected as a span, so the check compares every value itself."""
    source, target = parse_pair(pair)
    items = []
    for text, references in examples:
        tokens = tuple(token.lower() for _, token in language(source).source_tokens(text))
        reference = NBest.of([target_tokens(target, references[0])])
        items.append(Candidates(Sentence(tokens, text=text), {"reference": reference}))
    return [each.warnings for each in translator.call(CHECK, pair, CheckOptions(), items)]


def summary(warnings: Sequence[Sequence[MeaningWarning]]) -> str:
    kinds = Counter(kind for each in warnings for kind in {warning.kind for warning in each})
    return f"{sum(map(bool, warnings)) / len(warnings):.1%} of lines, {dict(kinds.most_common())}"


def cost(models: Path, pair: str, texts: Sequence[str]) -> float:
    """The server's CPU time with the check over that without it, in alternating rounds."""

    def seconds(server: Server) -> float:
        [process] = server.named("serve")
        before = cpu_seconds(process)
        closed_loop(server.port, requests(texts, pair, "fast"), _CONNECTIONS, 60, len(texts))
        return cpu_seconds(process) - before

    with (
        running("serve", models, NO_CACHE) as checked,
        running("serve", models, NO_CACHE, program=("-c", _WITHOUT_CHECK)) as unchecked,
    ):
        return median(seconds(checked) / seconds(unchecked) for _ in range(_ROUNDS))


def main(models: str, pair: str, test_file: str) -> None:
    examples = read_corpus(test_file, pair, "zh,en")
    texts = [example.source for example in examples]
    with Translator(models) as translator:
        print(f"references: {summary(reference_warnings(translator, pair, examples))}")
        for strategy in ("fast", "best"):
            answers = translator.translations(texts, *parse_pair(pair), strategy)
            print(f"{strategy}: {summary([each.warnings for each in answers])}")
    print(f"the check adds {cost(Path(models), pair, texts) - 1:.1%} to fast, over HTTP")


if __name__ == "__main__":
    main(*sys.argv[1:])
