"""uvicorn's HTTP/1.1 protocol, made to serve a request that offers an upgrade."""

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class HttpProtocol(HttpToolsProtocol):
    """Ignores `Upgrade`, as RFC 9110 allows. Java's HttpClient and `curl --http2` send one.

    httptools stops at the end of such a request's headers, and uvicorn would drop its body. The
    request is therefore parsed again, without that header.
    """

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        while True:
            try:
                self.parser.feed_data(data)
                return
            except httptools.HttpParserUpgrade as upgrade:
                if self.scope["method"] == "CONNECT":  # an upgrade whatever its headers say
                    break
                data = self._head_without_upgrade() + data[upgrade.args[0] :]
                self.parser = httptools.HttpRequestParser(self)
            except httptools.HttpParserError:
                break
        self.send_400_response("Invalid HTTP request received.")

    def _should_upgrade(self) -> bool:
        return True  # so uvicorn starts no work on the first reading of the request

    def _head_without_upgrade(self) -> bytes:
        method, version = self.scope["method"].encode(), self.scope["http_version"].encode()
        headers = (b"%s: %s\r\n" % header for header in self.headers if header[0] != b"upgrade")
        return b"%s %s HTTP/%s\r\n%s\r\n" % (method, self.url, version, b"".join(headers))
