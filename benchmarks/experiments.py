"""What a running experiment costs `motet serve` in throughput.

python -m benchmarks.experiments MODELS TEST_TSV [--strategy fast] [--store redis://…]

Both arms have the same strategy and every request has a new user, which is the most to record.
Rounds with and without the experiment take turns, so that drift in the machine cancels out.
"""

import asyncio
import os
import secrets
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, stdev
from time import perf_counter

import aiohttp
import typer

from benchmarks.fleet.servers import running
from motet.corpus import read_corpus

_CONNECTIONS = 64
_ADMIN_KEY = secrets.token_hex(16)


def main(
    models: Path,
    test: str,
    strategy: str = "fast",
    store: str | None = None,
    requests: int = 2000,
    rounds: int = 10,
) -> None:
    examples = read_corpus(test, "zh-en", None)
    texts = [example.source for example in islice(cycle(examples), requests)]
    os.environ["MOTET_ADMIN_KEY"] = _ADMIN_KEY
    with running("serve", models, *([f"--store={store}"] if store else [])) as server:
        rates = asyncio.run(_rounds(f"http://127.0.0.1:{server.port}", texts, strategy, rounds))
    without, within = map(mean, zip(*rates, strict=True))
    costs = [1 - on / off for off, on in rates]
    print(f"{strategy}: {without:,.0f} requests a second, and {within:,.0f} in an experiment")
    print(f"cost: {mean(costs):.1%}, with a standard error of {stdev(costs) / rounds**0.5:.1%}")


async def _rounds(
    url: str, texts: Sequence[str], strategy: str, rounds: int
) -> list[tuple[float, float]]:
    plan = {"arms": {arm: {"strategy": strategy} for arm in "ab"}}
    admin = {"Authorization": f"Bearer {_ADMIN_KEY}"}
    async with aiohttp.ClientSession(url, raise_for_status=True) as session:
        await _rate(session, texts, strategy)  # warms up
        rates = []
        for _ in range(rounds):
            without = await _rate(session, texts, strategy)
            await session.put("/experiments/cost", json=plan, headers=admin)
            rates.append((without, await _rate(session, texts, None)))
            await session.delete("/experiments/cost/results", headers=admin)
        return rates


async def _rate(
    session: aiohttp.ClientSession, texts: Sequence[str], strategy: str | None
) -> float:
    remaining = iter(texts)
    shared = {"source": "zh", "target": "en", "strategy": strategy}

    async def connection() -> None:
        for text in remaining:
            request = shared | {"q": text, "user": secrets.token_hex(8)}
            async with session.post("/translate", json=request) as reply:
                await reply.read()

    start = perf_counter()
    await asyncio.gather(*(connection() for _ in range(_CONNECTIONS)))
    return len(texts) / (perf_counter() - start)


if __name__ == "__main__":
    typer.run(main)
