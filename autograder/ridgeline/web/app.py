"""The page's routes, and who may call them."""

import secrets
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from flask import Flask, Response, abort, render_template, request

from ridgeline.common.errors import UserError
from ridgeline.web.blocks import blocks_html
from ridgeline.web.marking_api import ItemRequest, MarkingApi, MarkRequest, Refusal

MOST_REQUEST_BYTES = 2**20
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

Body = TypeVar("Body")
WithApi = Callable[[Callable[[MarkingApi], Any]], Any]  # runs a function where the api lives


def make_app(with_api: WithApi, token: str, port: int) -> Flask:
    """Every path starts with the token. A cookie would be sent to this machine's other ports."""
    root = f"/{token}"
    app = Flask(__name__, static_url_path=f"{root}/static")
    hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}

    @app.before_request
    def admit() -> None:
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        if host not in hosts:
            abort(403, "This page answers only at the address that `ridgeline mark` printed.")
        if origin != f"http://{host}" and (origin or request.method not in ("GET", "HEAD")):
            abort(403, "Requests from other pages are refused.")
        if not secrets.compare_digest(request.path.split("/")[1].encode(), token.encode()):
            abort(403, "Open the whole address that `ridgeline mark` printed. It is new each time.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(Refusal)
    @app.errorhandler(msgspec.DecodeError)
    def refuse(error: Exception) -> Response:
        return _json({"error": str(error)}, 400)

    @app.errorhandler(UserError)
    def put_off(error: Exception) -> Response:
        return _json({"error": str(error)}, 503)

    @app.get(f"{root}/")
    def page() -> str:
        return render_template("page.html")

    @app.get(f"{root}/question")
    def question() -> Response:
        name = request.args.get("name")
        return _json(with_api(lambda api: api.question(name)))

    @app.get(f"{root}/stamp")
    def stamp() -> Response:
        return _json(with_api(MarkingApi.stamp))

    @app.get(f"{root}/answers/<question>/<group>")
    def answer(question: str, group: str) -> Response:
        whole = "whole" in request.args
        blocks, found, names = with_api(lambda api: api.read(question, group, whole))
        return _json({"html": blocks_html(blocks), "found": found, "names": names})

    @app.get(f"{root}/names/<question>/<group>")
    def names(question: str, group: str) -> Response:
        return _json(with_api(lambda api: api.names(question, group)))

    @app.post(f"{root}/marks/<question>/<group>")
    def mark(question: str, group: str) -> Response:
        body = _body(MarkRequest)
        return _json(with_api(lambda api: api.mark(question, group, body)))

    @app.post(f"{root}/items/<question>")
    def item(question: str) -> Response:
        body = _body(ItemRequest)
        return _json(with_api(lambda api: api.edit_item(question, body)))

    @app.post(f"{root}/undo")
    def undo() -> Response:
        return _json(with_api(MarkingApi.undo))

    return app


def _body(shape: type[Body]) -> Body:
    return msgspec.json.decode(request.get_data(), type=shape)


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")
