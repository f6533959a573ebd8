"""Options that several commands share. Each can also be set by its MOTET_* variable."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option


def canonical_pair(pair: str) -> str:
    from motet_shared.languages import parse_pair

    return "-".join(parse_pair(pair))


def checked_origins(setting: str) -> str:
    """Refuses a bad setting at once, and not after the models have loaded."""
    from motet_gateway.api.origins import parse_origins

    parse_origins(setting)
    return setting


def checked_root_path(setting: str) -> str:
    from motet_shared.serving.root_path import parse_root_path

    return parse_root_path(setting)


Pair = Annotated[
    str,
    Option(envvar="MOTET_PAIR", callback=canonical_pair, help="Source and target, such as zh-en."),
]
RequiredModels = Annotated[
    Path, Option(envvar="MOTET_MODELS", metavar="DIR", help="The folder of models.")
]
Models = Annotated[
    Path | None,
    Option(
        envvar="MOTET_MODELS",
        metavar="DIR",
        help="The folder that `motet train` wrote. Without it, the starter model.",
    ),
]
DevColumns = Annotated[
    str | None,
    Option(help="The languages of a TSV's columns, such as en,zh, if not the pair's order."),
]
DevEncoding = Annotated[str, Option(help="The dev set's encoding, such as gb18030.")]
Host = Annotated[str, Option(envvar="MOTET_HOST", help="The address to listen on.")]
Port = Annotated[int, Option(envvar="MOTET_PORT", min=0, max=65535, help="The port to listen on.")]
Url = Annotated[str, Option(envvar="MOTET_URL", help="A gateway's address.")]
Threads = Annotated[
    int | None,
    Option(envvar="MOTET_THREADS", min=1, help="Threads at work in a process. Default: all cores."),
]
Workers = Annotated[
    int | None,
    Option(
        envvar="MOTET_WORKERS",
        min=1,
        help="Processes that share the port. For `serve`, by default one for each core, up to 8.",
    ),
]
CacheUrl = Annotated[
    str | None,
    Option(envvar="MOTET_CACHE_URL", help="A Redis for the cache, such as redis://localhost:6379."),
]
CacheSeconds = Annotated[
    int, Option(envvar="MOTET_CACHE_SECONDS", min=0, help="How long answers stay cached. 0 is off.")
]
StoreAddress = Annotated[
    str | None,
    Option(
        envvar="MOTET_STORE",
        metavar="ADDRESS",
        help="Keys, glossaries and experiments: a redis:// URL or a SQLite file. "
        "Default: a file in your data folder.",
    ),
]
RequireKeys = Annotated[
    bool,
    Option("--require-keys", envvar="MOTET_REQUIRE_KEYS", help="Turn away calls without a key."),
]
KeepCorrections = Annotated[
    bool,
    Option(
        "--keep-corrections",
        envvar="MOTET_KEEP_CORRECTIONS",
        help="Keep users' corrections, for `motet feedback export`.",
    ),
]
CorsOrigins = Annotated[
    str,
    Option(
        envvar="MOTET_CORS_ORIGINS",
        callback=checked_origins,
        metavar="ORIGIN,...",
        help="The sites whose pages may call the API, such as https://example.com, or * or none.",
    ),
]
RootPath = Annotated[
    str,
    Option(
        envvar="MOTET_ROOT_PATH",
        callback=checked_root_path,
        metavar="PATH",
        help="The path under which a proxy offers the API, such as /motet.",
    ),
]
Timeout = Annotated[
    float,
    Option(
        envvar="MOTET_TIMEOUT",
        min=0.1,
        max=3600,
        help="Seconds that a short request may take. It gets as much again for every 2 kB.",
    ),
]
MaxRequests = Annotated[
    int,
    Option(
        envvar="MOTET_MAX_REQUESTS", min=1, help="Requests under way before a process says 503."
    ),
]
LogLevel = Annotated[
    Literal["info", "warning", "error"],
    Option(envvar="MOTET_LOG_LEVEL", help="`info` adds a line for every request."),
]
Linger = Annotated[
    int,
    Option(
        envvar="MOTET_LINGER",
        min=0,
        help="Seconds to go on accepting requests after SIGTERM, for a load balancer to notice.",
    ),
]

LOOPBACK = "127.0.0.1"
PORT = 5000
URL = f"http://{LOOPBACK}:{PORT}"
TIMEOUT = 10.0
MAX_REQUESTS = 1024
CACHE_SECONDS = 24 * 60 * 60


def comma_separated(text: str) -> list[str]:
    return text.replace(",", " ").split()
