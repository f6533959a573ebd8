"""`motet scale`"""

import time
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from motet.cli.status import fetch_status
from motet_shared.errors import UnavailableError


def command(
    counts: Annotated[
        list[str] | None,
        Argument(
            metavar="[NAME=N]...",
            help="Replicas of a system, a service or the gateway, such as phrase=3.",
        ),
    ] = None,
    port: Annotated[
        int | None, Option(envvar="MOTET_PORT", help="The fleet's port, if several run.")
    ] = None,
    data: Annotated[
        Path | None, Option(envvar="MOTET_DATA", metavar="DIR", help="The fleet's --data.")
    ] = None,
    wait: Annotated[
        float, Option(min=0, metavar="SECONDS", help="How long to wait for the replicas.")
    ] = 300,
) -> None:
    """Change the replicas of a running `motet fleet`, and print how many it has of each."""
    from motet.server.banner import base_url
    from motet.server.control import default_data, request_scale

    fleet = request_scale(data or default_data(), port, counts or [])
    deadline = time.monotonic() + wait
    while counts and wait and (late := _not_in_service(base_url(*fleet.address), fleet.replicas)):
        if time.monotonic() > deadline:
            raise UnavailableError(
                f"the fleet is still scaling {', '.join(late)}: its log says why, "
                "and `motet status` shows how far it is"
            )
    print("\n".join(f"{name:<24} {count}" for name, count in fleet.replicas.items()))


def _not_in_service(url: str, wanted: dict[str, int]) -> list[str]:
    time.sleep(0.5)  # a gateway that was told to stop answers for a moment longer
    try:
        replicas = fetch_status(url).replicas
    except UnavailableError:
        return ["gateway"]
    return [name for name, count in wanted.items() if replicas.get(name, count) != count]
