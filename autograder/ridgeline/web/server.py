"""Serves the page on loopback until the marker stops it."""

import logging
import math
import mimetypes
import queue
import secrets
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from waitress.server import create_server

from ridgeline.common.console import say
from ridgeline.common.errors import UserError
from ridgeline.web.app import MOST_REQUEST_BYTES, make_app
from ridgeline.web.marking_api import MarkingApi

_IDLE_SECONDS = 2  # before feedback is rewritten

_USUAL_PORTS = range(20_000, 30_000)

_Job = tuple[Callable[[MarkingApi], Any], Future[Any]]


def serve(api: MarkingApi, port: int | None, announce: Callable[[str], None]) -> None:
    """Requests arrive on other threads. This one owns the database, and does their work in turn."""
    jobs: queue.Queue[_Job] = queue.Queue()

    def with_api(work: Callable[[MarkingApi], Any]) -> Any:
        result: Future[Any] = Future()
        jobs.put((work, result))
        return result.result()

    listener = _listen(port, api.key)
    token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    app = make_app(with_api, token, port)
    server = create_server(app, sockets=[listener], max_request_body_size=MOST_REQUEST_BYTES)
    threading.Thread(target=server.run, daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        announce(f"http://127.0.0.1:{port}/{token}/")
        _work(api, jobs)


def _listen(port: int | None, key: str) -> socket.socket:
    """A restart takes the same port, where the browser has kept whatever it could not save."""
    if port is None:
        with suppress(OSError):
            usual = _USUAL_PORTS[int(key, 16) % len(_USUAL_PORTS)]
            return socket.create_server(("127.0.0.1", usual))
    try:
        return socket.create_server(("127.0.0.1", port or 0))
    except OSError as error:
        raise UserError(
            f"Cannot listen on port {port}: {error.strerror}. Give another --port, or none."
        ) from error


def _work(api: MarkingApi, jobs: queue.Queue[_Job]) -> None:
    db = api.store.database.db
    due = time.monotonic() + _IDLE_SECONDS
    while True:
        with suppress(queue.Empty):
            work, result = jobs.get(timeout=_IDLE_SECONDS / 4)
            changes = db.total_changes
            try:
                result.set_result(work(api))
            except Exception as error:
                result.set_exception(error)
            if db.total_changes > changes:
                due = time.monotonic() + _IDLE_SECONDS
        if time.monotonic() > due:
            due = math.inf
            try:
                api.store.catch_up()
            except UserError as error:
                say(f"ridgeline: {error}", stream=sys.stderr)
