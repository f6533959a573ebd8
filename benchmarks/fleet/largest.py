"""The most costly requests that the limits allow, one of each kind."""

import json
import random
from collections import Counter
from collections.abc import Sequence

from benchmarks.fleet.load import post_requests
from motet_gateway.api.schemas import MAX_CHARACTERS, MAX_EXPLAINED_CHARACTERS, MAX_ITEMS
from motet_shared.languages import language
from motet_shared.lattice import MAX_ARCS, MAX_NODES

_BOUNDARY = "motet-benchmark"


def largest_requests(texts: Sequence[str], pair: str, share: float) -> dict[str, bytes]:
    """Each has a `share` of the most that is allowed. The strategy is `best`."""
    source, target = pair.split("-")
    size, generator = int(share * MAX_CHARACTERS), random.Random(0)

    def filled(text: str, characters: int = size) -> str:
        return (text * (characters // len(text) + 1))[:characters]

    def post(path: str = "/translate", **fields: object) -> bytes:
        body = json.dumps({"source": source, "target": target} | fields, ensure_ascii=False)
        return next(post_requests(path, "application/json", [body]))

    def upload(name: str, content: str) -> bytes:
        fields = {'"source"': source, '"target"': target, f'"file"; filename="{name}"': content}
        parts = (
            f"--{_BOUNDARY}\r\nContent-Disposition: form-data; name={field}\r\n\r\n{value}\r\n"
            for field, value in fields.items()
        )
        media = f"multipart/form-data; boundary={_BOUNDARY}"
        return next(post_requests("/translate_file", media, [f"{''.join(parts)}--{_BOUNDARY}--"]))

    def words(count: int) -> str:
        return " ".join(f"w{generator.randrange(100)}" for _ in range(count))

    def network(slots: int, width: int) -> list[dict[str, float]]:
        """Common words match the most rules, and even scores leave search nothing to prune."""
        return [dict.fromkeys(generator.sample(common, width), 0.05) for _ in range(slots)]

    lines = filled("\n".join(texts))
    spoken = filled("".join(each for each in "".join(texts) if each.isalpha() or each == " "))
    letters = "".join(filter(str.isalpha, lines))
    heard = [
        {"text": filled(text, 100), "scores": {f"{at}-{n}": -n for n in range(40)}}
        for at, text in enumerate((list(texts) * MAX_ITEMS)[: size // 100])
    ]
    terms = {f"{at}{filled(texts[at % len(texts)], 25)}": "term" for at in range(size // 10)}
    systems = [[words(150) for _ in range(1 + size // 20_000)] for _ in range(32)]
    explained = lines[: int(share * MAX_EXPLAINED_CHARACTERS)]
    units = Counter(" ".join(texts).split() if language(source).spaced else letters)
    common, width = [unit for unit, _ in units.most_common(40)], MAX_ARCS // MAX_NODES
    nodes = int(share * MAX_NODES)
    plf = repr(tuple((*((word, -3, 1) for word in each),) for each in network(nodes, width)))
    skippable = [each | {"": 0.05} for each in network(nodes, width - 1)]
    return {
        "sentences": post(q=lines, source="auto", alternatives=3),
        "unpunctuated": post(q=spoken),
        "one-word-lines": post(q=filled("\n".join(letters))),
        "long-sentences-1kB": post(q=spoken.encode()[:950].decode(errors="ignore")),
        "accents": post(q="a" + filled("\u0301\u0323", size - 1)),
        "html": post(q=filled("".join(f"<p><b>{text}</b></p>" for text in texts)), format="html"),
        "glossary": post(q=lines[: size // 10], glossary=terms),
        "explain": post(q=explained, explain=True),
        "normalize": post("/normalize", q=spoken),
        "recognized": post(recognized=heard, speech={"rerank": "end-to-end"}),
        "lattice": post(lattice=plf),
        "lattice-reranked": post(lattice=plf, speech={"rerank": "end-to-end"}),
        "network": post(lattice=skippable),
        "network-1kB": post(lattice=[each | {"": 0.05} for each in network(23, 2)]),
        "combine": post("/combine", hypotheses=systems, aligner="inchmm"),
        "markdown-file": upload("a.md", f"- *{texts[0][0]}* [x](y)\n" * (size // 2)),
        "json-file": upload("a.json", json.dumps([texts[0][:1]] * 5 * size, ensure_ascii=False)),
    }
