"""Random terms at a TA's desk, held against the small model of the rules in `term_model.py`."""

import copy
import csv
import shutil
from contextlib import contextmanager, nullcontext

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from gradebook.term_model import CODES, ESSAYS, MAXIMUM, RULES, Model, Work
from marking.samples import FIRST, SET, edit, give, group_of
from ridgeline.common.errors import UserError
from ridgeline.gradebook.store import open_gradebook
from ridgeline.marking.share_file import open_share
from ridgeline.web.marking_api import MarkingApi
from ridgeline.workflows.marking import open_marking
from ridgeline.workflows.show import show
from support import exam_of, notebook, prose, read_results, solved

NAMES = ("sample_a", "sample_b", "sample_c")
DAYS = (0, 1, 2)  # after the due date
TICKS = st.sampled_from([(1,), (2,), (1, 2)])
WORKS = st.builds(Work, st.sampled_from(CODES), st.sampled_from(ESSAYS), st.just(False))
MENDED = [Work("right", essay, mended=True) for essay in ESSAYS[1:]]
SHEET = (
    f'"Last Name","First Name","Username","{SET} [Total Pts: {MAXIMUM:g} Score] |7"\n'
    + "".join(f'"{name}","Sample","{name}",""\n' for name in NAMES)
)


def saved(desk, work):
    if work.code == "damaged":
        return desk.right[:200]
    if work.code == "untouched":
        return notebook(*(each.stub for each in exam_of(SET).functions.values()), *prose())
    changed = {"wrong": "def predict(X, w, b):\n    return X @ w", "partial": desk.CHANGES_ARGUMENT}
    cells = solved(**({"predict": changed[work.code]} if work.code in changed else {}))
    return notebook(*cells, *["# Mended."] * work.mended, *prose(**{FIRST: work.essay}))


class Term(RuleBasedStateMachine):
    def __init__(self, desk, empty):
        super().__init__()
        shutil.copyfile(empty, desk.course.root / "gradebook.sqlite")
        shutil.rmtree(desk.out, ignore_errors=True)
        self.desk, self.model, self.earlier = desk, Model(), []
        desk.credit(self.model.credit)

    def _last_command(self):
        with open_gradebook(self.desk.course) as book:
            return book.value("SELECT max(id) FROM commands WHERE NOT undone")

    def _grades(self):
        return self.desk.grades() if self.model.students else {}

    @contextmanager
    def _command(self):
        before, last = (copy.deepcopy(self.model), self._grades()), self._last_command()
        yield
        if self._last_command() != last:
            self.earlier.append(before)
        else:
            assert self._grades() == before[1]

    def _someone(self, data):
        return data.draw(st.sampled_from(sorted(self.model.students)))

    @initialize(works=st.lists(WORKS, min_size=9, max_size=9))
    def students_hand_in(self, works):
        self.handed_in = dict(zip(((name, day) for name in NAMES for day in DAYS), works))
        self.download({(NAMES[0], 0)})
        self.earlier.clear()

    @rule(some=st.sets(st.tuples(st.sampled_from(NAMES), st.sampled_from(DAYS)), min_size=1))
    def download(self, some):
        files = {}
        with self._command():
            for name, day in sorted(some):
                work = self.handed_in[name, day]
                stamp = f"2031-03-0{4 + day}-10-00-00"
                files[f"HW_{name}_attempt_{stamp}_hw.ipynb"] = saved(self.desk, work)
                self.model.receive(name, day, work)
            self.desk.grade(files)

    @rule(data=st.data(), work=st.sampled_from(MENDED))
    def mend(self, data, work):
        name = self._someone(data)
        if not self.model.students[name].was_mended:
            path = self.desk.download({f"{name}.ipynb": saved(self.desk, work)}) / f"{name}.ipynb"
            with self._command():
                self.desk.run(f"grade {SET} --jobs 1", path, "--out", self.desk.out)
                self.model.mend(name, work)

    @precondition(lambda self: self.model.essays())
    @rule(data=st.data(), ticks=TICKS)
    def mark(self, data, ticks):
        essay, name = data.draw(st.sampled_from(sorted(self.model.essays().items())))
        with self._command(), open_marking(self.desk.course, SET) as store:
            give(MarkingApi(store, "first"), name, *ticks, settles=True)
            self.model.marks[essay] = {ticks}

    @rule(points=st.sampled_from([0.5, 1.0]))
    def edit_rubric(self, points):
        with self._command(), open_marking(self.desk.course, SET) as store:
            edit(MarkingApi(store, "first"), 1, points, "Sees the bend.")
            self.model.item_points[1] = points

    @precondition(lambda self: self.model.unmarked() and not self.model.share)
    @rule()
    def share(self):
        folder = self.desk.download({"shares/.keep": b""})
        with self._command():
            self.desk.run(f"share-marking {SET} second --names --out", folder)
            self.model.share = folder / f"{SET}-second.marking", self.model.unmarked()

    @precondition(lambda self: self.model.share)
    @rule(ticks=TICKS)
    def merge(self, ticks):
        path, dealt = self.model.share
        back = self.desk.download({path.name: path.read_bytes()}) / path.name
        with open_share(back) as store:
            api = MarkingApi(store, store.marker)
            for name in dealt.values():
                assert group_of(api, name)
                give(api, name, *ticks)
        with self._command():
            self.desk.run(f"merge-marking {SET}", back)
            for essay in dealt:
                self.model.marks.setdefault(essay, set()).add(ticks)
            self.model.share = None

    @rule(data=st.data(), kind=st.sampled_from(["override", "extend", "excuse"]))
    def decide(self, data, kind):
        name = self._someone(data)
        more = {"override": "7 --reason Agreed", "extend": "--days 1", "excuse": ""}[kind]
        with self._command():
            self.desk.run(f"{kind} {SET} {name} {more}")
            self.model.decide(name, kind)

    @rule(never_lower=st.booleans())
    def regrade(self, never_lower):
        with self._command():
            self.model.change_credit(never_lower)
            self.desk.credit(self.model.credit)
            self.desk.run(f"regrade {SET} --jobs 1 --apply", *["--never-lower"] * never_lower)

    @rule()
    def export(self):
        folder = self.desk.download({"sheet.csv": SHEET.encode()})
        final = {name for name, g in self._grades().items() if g.final and g.total is not None}
        with self._command(), nullcontext() if final else pytest.raises(UserError):
            arguments = folder / "sheet.csv", "--out", folder
            self.desk.run(f"export blackboard {SET}", *arguments)
        upload = folder / f"{SET}-blackboard-grades.csv"
        rows = csv.reader(upload.read_text("utf-8-sig").splitlines()[1:]) if upload.exists() else []
        exported = {name: float(cell) for *_, name, cell in rows if cell}
        assert exported == pytest.approx({name: self.model.total(name) for name in final})

    @precondition(lambda self: self.earlier)
    @rule()
    def undo(self):
        self.model, grades = self.earlier.pop()
        self.desk.credit(self.model.credit)
        self.desk.run("undo")
        assert self._grades() == grades

    @invariant()
    def grades_follow_the_model(self):
        grades = self._grades()
        for name, student in self.model.students.items():
            grade = grades[name]
            assert grade.submission
            assert grade.total == pytest.approx(self.model.total(name))
            assert bool(grade.override) == bool(student.override)
            assert (grade.status == "excused") == student.excused
            assert not (grade.final and self.model.must_wait(name))
            assert grade.final or self.model.must_wait(name) or self.model.may_be_held(name)

    @invariant()
    def the_folder_agrees_with_show(self):
        with (self.desk.out / "grades.csv").open(encoding="utf-8-sig") as file:
            cells = {row["student"]: row["total"] for row in csv.DictReader(file)}
        results = read_results(self.desk.out)
        assert results and results.keys() == cells.keys()
        for name, row in results.items():
            total = show(self.desk.course, name, SET)[1][0].grade.total
            assert row["total"] == total == (float(cells[name]) if cells[name] else None)
            assert total is None or f"{total:g}" in self.desk.page(name)


@pytest.mark.parametrize("terms", [4, pytest.param(40, marks=pytest.mark.slow)])
def test_random_terms_follow_the_rules(desk, terms):
    desk.settings(RULES)
    works = [Work(code, essay) for code in CODES for essay in ESSAYS] + MENDED
    for credit in Model.CREDITS:  # runs outlive an undo, so no term waits for a worker
        desk.credit(credit)
        desk.grade({f"{n}.ipynb": saved(desk, work) for n, work in enumerate(works)})
        desk.run("undo")
    empty = shutil.copyfile(desk.course.root / "gradebook.sqlite", desk.folder / "empty")
    quick = settings(max_examples=terms, stateful_step_count=25, phases=[Phase.generate])
    run_state_machine_as_test(lambda: Term(desk, empty), settings=quick)
