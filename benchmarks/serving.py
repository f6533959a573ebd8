"""Requests a second and idle latency over HTTP, with the cache off, beside moses2's server."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import median

from benchmarks.fleet.load import closed_loop, complete_per_second, post_requests, requests
from benchmarks.fleet.servers import NO_CACHE, running
from benchmarks.moses2 import Moses2, call, is_confined
from motet_models.arrays.parallel import core_count
from motet_shared.cards import ModelCard

CONNECTIONS = 64
_SECONDS = 8
_PEER_POP_LIMITS = {"fast": 100, "best": 1000}


def measure_peer(peer: Moses2, lines: list[str]) -> dict[str, float]:
    """For each strategy, the rate to compare it with. moses2 gets its better connection count."""
    if not is_confined():
        print("\nmoses2's server is left out: it would listen on every interface of this machine")
        return {}
    rates = {}
    for strategy, pop_limit in _PEER_POP_LIMITS.items():
        with peer.serving(pop_limit, core_count()) as port:
            messages = post_requests("/RPC2", "text/xml", map(call, lines))
            rates[strategy] = max(_rate(port, messages, count) for count in (8, CONNECTIONS))
    return rates


def report(
    models: Path, card: ModelCard, texts: list[str], peers: Mapping[str, float]
) -> dict[str, float]:
    """Prints a table, and returns each strategy's idle milliseconds under `motet serve`."""
    print("| Command | Strategy | Requests a second | Idle median, ms | moses2's | Ratio |")
    latencies: dict[str, float] = {}
    for command, *options in (("serve",), ("serve", "--workers=1"), ("fleet",)):
        with running(command, models, NO_CACHE, *options, workers=None) as server:
            for strategy in _PEER_POP_LIMITS:
                rate = _rate(server.port, requests(texts, card.pair, strategy), CONNECTIONS)
                idle = idle_milliseconds(
                    server.port, requests(spread(texts), card.pair, strategy), 300
                )
                peer = peers.get(strategy)
                beside = f"{peer:,.0f} | {rate / peer:.2f}×" if peer else " | "
                name = " ".join((command, *options))
                print(f"| `{name}` | `{strategy}` | {rate:,.0f} | {idle:.1f} | {beside} |")
            latencies = latencies or {
                name: idle_milliseconds(server.port, requests(spread(texts), card.pair, name), 60)
                for name in card.strategies
            }
    return latencies


def _rate(port: int, messages: Iterator[bytes], connections: int) -> float:
    closed_loop(port, messages, connections, 2)
    return complete_per_second(closed_loop(port, messages, connections, _SECONDS))


def idle_milliseconds(port: int, messages: Iterator[bytes], count: int) -> float:
    return 1000 * median(reply.seconds for reply in closed_loop(port, messages, 1, 60, count))


def spread(texts: list[str]) -> list[str]:
    """Interleaves texts that may be sorted by domain, so that the first few are a fair sample."""
    step = max(len(texts) // 60, 1)
    return [text for start in range(step) for text in texts[start::step]]
