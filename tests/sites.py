"""Two gateways and their services, each a real server on a port of its own, in this process."""

import socket
import threading
from contextlib import ExitStack

import httpx
import uvicorn

from motet.server.apps import gateway
from motet_gateway.api.app import GatewaySettings
from motet_services.app import service_app
from tests.fleets import eventually


class Server:
    """An app on a thread. After `stop`, `start` serves a new one on the same port."""

    def __init__(self, make_app):
        self._make_app, self._port = make_app, 0
        self.start()
        self.url = f"http://127.0.0.1:{self._port}"

    def start(self):
        listener = socket.create_server(("127.0.0.1", self._port))
        self._port = listener.getsockname()[1]
        config = uvicorn.Config(self._make_app(), log_config=None, timeout_graceful_shutdown=1)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()
        eventually(lambda: self._server.started)

    def stop(self):
        self._server.should_exit = True
        self._thread.join()


class Site(ExitStack):
    """Both gateways share a store. Only the first is given the folder of models."""

    def __init__(self, models, store, admin_key):
        super().__init__()
        self.models = models
        self.services = {
            name: self._serve(lambda name=name: service_app(name, models, threads=1))
            for name in ("normalizer", "rescorer", "combiner")
        } | {
            name: self._serve(lambda name=name: service_app("decoder", models, [name], threads=1))
            for name in ("phrase", "btg-bound")
        }
        urls = [each.url for each in self.services.values()]
        settings = GatewaySettings(store=str(store), admin_key=admin_key)
        self.gateways = [
            self._serve(lambda folder=folder: gateway(urls, settings, folder))
            for folder in (models, None)
        ]
        admin = {b"Authorization": f"Bearer {admin_key}".encode()}
        self.admin, self.user = self._client(0, admin), self._client(1)

    def _serve(self, make_app):
        server = Server(make_app)
        self.callback(server.stop)
        return server

    def _client(self, number, headers=None):
        url = self.gateways[number].url
        client = httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60)
        return self.enter_context(client)
