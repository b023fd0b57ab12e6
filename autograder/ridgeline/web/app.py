"""What `serve` and `mark` share: who is admitted, and how a page is drawn.

Every path starts with a token. A cookie would also go to this machine's other ports, and to other
users' pages on a JupyterHub.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from wsgiref.util import shift_path_info

from flask import Flask, Response, abort, g, redirect, request, url_for
from jinja2 import PackageLoader

from ridgeline.reports.templates import make_environment
from ridgeline.workflows.staff import Member

if TYPE_CHECKING:
    from wsgiref.types import StartResponse

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; frame-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "strict-origin",  # never the path, even to a page of the same origin
    "X-Content-Type-Options": "nosniff",
}

templates = make_environment(PackageLoader("ridgeline.web", "templates"))
templates.globals |= {"url_for": url_for, "g": g, "request": request}


def render(template: str, /, **values: object) -> str:
    return templates.get_template(template).render(values)


class App(Flask):
    """A route sees its path without the token, and the token's owner as `g.member`."""

    def __init__(self, member_with: Callable[[str], Member | None]) -> None:
        super().__init__(__name__)
        self.member_with = member_with
        self.before_request(self._admit)
        self.after_request(_protect)
        self.add_url_rule("/style.css", "style", _style)

    def __call__(self, environ: dict[str, Any], start_response: "StartResponse") -> Iterable[bytes]:
        environ["ridgeline.token"] = shift_path_info(environ) or ""
        return self.wsgi_app(environ, start_response)

    def url_for(self, endpoint: str, /, **values: Any) -> str:  # type: ignore[override]
        """Relative to the page, so that it holds under any proxy's prefix."""
        path = super().url_for(endpoint, **values).removeprefix(request.script_root)
        return ("../" * (request.path.count("/") - 1) or "./") + path[1:]

    def _admit(self) -> Any:
        name = urlsplit(f"//{request.host}").hostname
        if name not in ("127.0.0.1", "localhost", "::1") and not is_proxied():
            abort(403, "This page answers only at the address that Ridgeline printed.")
        if not _is_own_request():
            abort(403, "Requests from other pages are refused.")
        g.token = request.environ["ridgeline.token"]
        g.member = self.member_with(g.token)
        if g.member is None:
            abort(403, "This link does not work. Check that it is whole, or ask for a new one.")
        return None if request.environ["PATH_INFO"] else redirect(f"./{g.token}/")


def is_proxied() -> bool:
    return "X-Forwarded-Prefix" in request.headers


def _is_own_request() -> bool:
    """Another page may link here, and that is all."""
    origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
    reads = request.method in ("GET", "HEAD")
    if site:  # a proxy may have rewritten the host, but the browser knows
        opens = request.headers.get("Sec-Fetch-Dest") == "document"
        return site in ("same-origin", "none") or (reads and opens)
    return origin.partition("://")[2] == request.headers.get("Host") if origin else reads


def _protect(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _style() -> Response:
    return Response(render("style.css"), mimetype="text/css")
