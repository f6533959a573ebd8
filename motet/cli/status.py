"""`motet status`"""

from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from motet.cli.options import URL, Url
from motet_shared.errors import UnavailableError

if TYPE_CHECKING:
    from motet_gateway.api.routes.status import Status


def command(
    url: Url = URL,
    as_json: Annotated[bool, Option("--json", help="Print the gateway's own reply.")] = False,
) -> None:
    """Show a running server's models and replicas. It exits with 1 if anything is missing."""
    status = fetch_status(url)
    has_choice = set(status.models) != set(status.defaults.values())
    rows = [
        ("state", status.state),
        *(("model", model) for model in status.models),
        *((f"default for {pair}", model) for pair, model in status.defaults.items() if has_choice),
        *((name, f"{count} up" if count else "DOWN") for name, count in status.replicas.items()),
        *((name, "up" if works else "DOWN") for name, works in status.parts.items()),
    ]
    table = "\n".join(f"{name:<24} {value}" for name, value in rows)
    print(status.model_dump_json() if as_json else table)
    if status.state != "ok":
        raise Exit(1)


def fetch_status(url: str) -> "Status":
    import httpx
    from pydantic import ValidationError

    from motet_gateway.api.routes.status import Status

    try:
        reply = httpx.get(f"{url.rstrip('/')}/status", timeout=10, trust_env=False)
        return Status.model_validate_json(reply.raise_for_status().content)
    except (httpx.HTTPError, httpx.InvalidURL, ValidationError):
        raise UnavailableError(f"no gateway answers at {url}: start one, or give --url") from None
