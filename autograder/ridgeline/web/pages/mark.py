"""Mark: the marking page, with one store for each set that all its markers share."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from flask import current_app, g, url_for

from ridgeline.course.paths import Course, ProblemSet
from ridgeline.marking.claims import Claims
from ridgeline.web.desk import Desk
from ridgeline.web.marking_api import MarkingApi
from ridgeline.web.marking_routes import marking_page
from ridgeline.web.site import pages
from ridgeline.workflows.marking import open_marking


class Markers:
    def __init__(self, course: Course, desk: Desk) -> None:
        self._course, self._desk = course, desk
        self._open: dict[str, tuple[object, ExitStack]] = {}  # each with its settings' stamp
        self._apis: dict[tuple[str, str], MarkingApi] = {}  # each marker has their own undo
        self._claims: defaultdict[str, Claims] = defaultdict(Claims)

    def with_api(self, work: Callable[[MarkingApi], Any]) -> Any:
        place = g.set_name, g.member.name
        return self._desk.run(lambda: work(self._api(*place)))

    def _api(self, set_name: str, marker: str) -> MarkingApi:
        if set_name not in self._open or self._open[set_name][0] != self._stamp(set_name):
            self._close(set_name)
            stack = ExitStack()
            self._desk.stores[set_name] = stack.enter_context(open_marking(self._course, set_name))
            self._open[set_name] = self._stamp(set_name), stack
        store = self._desk.stores[set_name]
        new = MarkingApi(store, marker, claims=self._claims[set_name])
        api = self._apis.setdefault((set_name, marker), new)
        api.store = store
        return api

    def _stamp(self, set_name: str) -> object:
        """A store holds the exam and the settings as they were when it was opened."""
        paths = ProblemSet(self._course, set_name).cases_file, self._course.settings_file
        return [path.exists() and path.stat().st_mtime_ns for path in paths]

    def _close(self, set_name: str) -> None:
        if set_name in self._open:
            del self._desk.stores[set_name]
            self._open.pop(set_name)[1].close()

    def close(self) -> None:
        for set_name in list(self._open):
            self._close(set_name)


@pages.get("/sets/<set_name>/mark/")
def mark() -> str:
    current_app.config["MARKERS"].with_api(lambda api: None)  # says so if there is nothing to mark
    return marking_page(
        url_for(".course"), url_for(".course" if g.member.marks_only else ".next_step")
    )
