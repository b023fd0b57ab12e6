"""The page's routes, and who may call them."""

import secrets
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from flask import Flask, Response, abort, render_template, request

from ridgeline.common.errors import UserError
from ridgeline.gradebook.marking.log import Item, Verdict
from ridgeline.web.markdown import blocks_html
from ridgeline.web.marking_api import Desk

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
AtDesk = Callable[[Callable[[Desk], Any]], Any]  # runs a function where the desk lives


class _MarkRequest(msgspec.Struct):
    value: Verdict
    seen: list[str]


class _ItemRequest(msgspec.Struct):
    id: str | None
    value: Item
    seen: list[str]


def make_app(at_desk: AtDesk, token: str, port: int) -> Flask:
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

    @app.errorhandler(UserError)
    @app.errorhandler(msgspec.DecodeError)
    def refuse(error: Exception) -> Response:
        return _json({"error": str(error)}, 400)

    @app.get(f"{root}/")
    def page() -> str:
        return render_template("page.html")

    @app.get(f"{root}/question")
    def question() -> Response:
        name = request.args.get("name")
        return _json(at_desk(lambda desk: desk.question(name)))

    @app.get(f"{root}/answers/<question>/<pile>")
    def answer(question: str, pile: str) -> Response:
        whole = "whole" in request.args
        blocks, found, names = at_desk(lambda desk: desk.read(question, pile, whole))
        return _json({"html": blocks_html(blocks), "found": found, "names": names})

    @app.get(f"{root}/names/<question>/<pile>")
    def names(question: str, pile: str) -> Response:
        return _json(at_desk(lambda desk: desk.names(question, pile)))

    @app.post(f"{root}/marks/<question>/<pile>")
    def mark(question: str, pile: str) -> Response:
        body = _body(_MarkRequest)
        return _json(at_desk(lambda desk: desk.mark(question, pile, body.value, body.seen)))

    @app.post(f"{root}/items/<question>")
    def item(question: str) -> Response:
        body = _body(_ItemRequest)
        return _json(at_desk(lambda desk: desk.edit_item(question, body.id, body.value, body.seen)))

    @app.post(f"{root}/undo")
    def undo() -> Response:
        return _json(at_desk(Desk.undo))

    return app


def _body(shape: type[Body]) -> Body:
    return msgspec.json.decode(request.get_data(), type=shape)


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")
