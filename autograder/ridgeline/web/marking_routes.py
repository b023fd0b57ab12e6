"""The calls that the marking page makes, and `ridgeline mark`, which serves that page alone."""

import secrets
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from flask import Blueprint, Response, request

from ridgeline.common.errors import UserError
from ridgeline.web import server
from ridgeline.web.app import App, is_proxied, render
from ridgeline.web.blocks import blocks_html
from ridgeline.web.desk import Desk
from ridgeline.web.marking_api import ItemRequest, MarkingApi, MarkRequest, Refusal
from ridgeline.workflows.staff import Member

Body = TypeVar("Body")
WithApi = Callable[[Callable[[MarkingApi], Any]], Any]  # runs a function where the api lives


def serve_marking(api: MarkingApi, port: int | None, announce: Callable[[str], None]) -> None:
    """A restart tries the same port, where the browser has kept what it could not save."""
    try:
        listener = server.listen(server.usual_port(api.key) if port is None else port)
    except UserError:
        if port is not None:
            raise
        listener = server.listen(0)
    desk, token = Desk(), secrets.token_urlsafe(24)
    desk.stores[api.store.set_name] = api.store
    app = marking_app(lambda work: desk.run(lambda: work(api)), token)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/{token}/"
    server.run(app, listener, desk, lambda: announce(address))


def marking_app(with_api: WithApi, token: str) -> App:
    def member_with(given: str) -> Member | None:
        return Member("") if secrets.compare_digest(given.encode(), token.encode()) else None

    app = App(member_with)
    app.add_url_rule("/", "page", marking_page)
    app.register_blueprint(marking_calls(with_api))
    return app


def marking_page(back: str = "", onward: str = "") -> str:
    """`back` and `onward` are the addresses of the course, and of what follows marking."""
    return render("marking.html", back=back, onward=onward, shares_origin=is_proxied())


def marking_calls(with_api: WithApi, word: Callable[[str], str] = str) -> Blueprint:
    """`word` puts an error's message for the page."""
    calls = Blueprint("marking", __name__)

    @calls.errorhandler(Refusal)
    @calls.errorhandler(msgspec.DecodeError)
    def refuse(error: Exception) -> Response:
        return _json({"error": str(error)}, 400)

    @calls.errorhandler(UserError)
    def put_off(error: Exception) -> Response:
        return _json({"error": word(str(error))}, 503)

    @calls.get("/question")
    def question() -> Response:
        name = request.args.get("name")
        return _json(with_api(lambda api: api.question(name)))

    @calls.get("/stamp")
    def stamp() -> Response:
        return _json(with_api(MarkingApi.stamp))

    @calls.get("/answers/<question>/<group>")
    def answer(question: str, group: str) -> Response:
        whole = "whole" in request.args
        blocks, found, names = with_api(lambda api: api.read(question, group, whole))
        return _json({"html": blocks_html(blocks), "found": found, "names": names})

    @calls.get("/names/<question>/<group>")
    def names(question: str, group: str) -> Response:
        return _json(with_api(lambda api: api.names(question, group)))

    @calls.post("/claims/<question>")
    def claim(question: str) -> Response:
        ids = _body(list[str])
        return _json(with_api(lambda api: api.claim(question, ids)))

    @calls.post("/marks/<question>/<group>")
    def mark(question: str, group: str) -> Response:
        body = _body(MarkRequest)
        return _json(with_api(lambda api: api.mark(question, group, body)))

    @calls.post("/items/<question>")
    def item(question: str) -> Response:
        body = _body(ItemRequest)
        return _json(with_api(lambda api: api.edit_item(question, body)))

    @calls.post("/undo")
    def undo() -> Response:
        return _json(with_api(MarkingApi.undo))

    return calls


def _body(shape: type[Body]) -> Body:
    return msgspec.json.decode(request.get_data(), type=shape)


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")
