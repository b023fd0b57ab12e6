"""Serves an app on loopback until it is stopped."""

import copy
import logging
import mimetypes
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server

from ridgeline.common.errors import UserError
from ridgeline.web.app import App
from ridgeline.web.desk import Desk

MOST_REQUEST_BYTES = 2**20  # of all but an upload
_USUAL_PORTS = range(20_000, 30_000)

Limit = Callable[[str, str], int]  # the most bytes for a request with this path and query


def usual_port(key: str) -> int:
    """The same after a restart. `key` is a digest of what is served."""
    return _USUAL_PORTS[int(key, 16) % len(_USUAL_PORTS)]


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise UserError(
            f"Cannot listen on port {port}: {error.strerror}. If Ridgeline is running there "
            "already, use that. Or give another --port."
        ) from error


def run(
    app: App,
    listener: socket.socket,
    desk: Desk,
    announce: Callable[[], None],
    limit: Limit = lambda path, query: MOST_REQUEST_BYTES,
) -> None:
    """Requests arrive on other threads, and this one keeps the desk."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server: Any = create_server(app, sockets=[listener], threads=8)
    server.channel_class = _limited(limit)
    threading.Thread(target=server.run, daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        announce()
        desk.work()


def _limited(limit: Limit) -> type[HTTPChannel]:
    """Waitress reads a whole body before the app sees its headers, so the limit is set here."""

    class Parser(HTTPRequestParser):
        path: str
        query: str

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            self.adj = copy.copy(self.adj)
            self.adj.max_request_body_size = limit(self.path, self.query)

    class Channel(HTTPChannel):
        parser_class = Parser

    return Channel
