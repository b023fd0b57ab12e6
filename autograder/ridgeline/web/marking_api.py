"""What the page asks and does: read a question, mark a group, edit the rubric, undo."""

import secrets
from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from ridgeline.common.errors import UserError
from ridgeline.gradebook.marking.log import Edit, RubricChoice, RubricItem, new_edit
from ridgeline.gradebook.marking.rubric import OWN, Rubric
from ridgeline.marking.model import AnswerGroup, Block, MarkingStore, WrittenQuestion
from ridgeline.reports.markdown import markdown_html

Json = dict[str, Any]


class _Change(NamedTuple):
    edit: Edit
    before: list[Edit]  # the versions that it replaced


class MarkingApi:
    def __init__(self, store: MarkingStore, marker: str, *, names: bool = False) -> None:
        self.store, self._marker, self._names = store, marker, names
        self._done: list[list[_Change]] = []

    def question(self, name: str | None) -> Json:
        """With no name, the first that has answers left."""
        with self.store.current():
            questions = self.store.questions
            left = {each.name: len(self.store.unmarked(each)) for each in questions.values()}
            question = self._question(name or max(left, key=lambda each: bool(left[each])))
            rubric = self.store.rubric(question)
            return {
                "title": self.store.title,
                "marker": self._marker,
                "generation": self.store.generation,
                "left": left,
                "name": question.name,
                "points": question.points,
                "prompt": markdown_html(question.prompt),
                "model": markdown_html(question.model_answer),
                "items": [self._item(question, id, item) for id, item in rubric.items.items()],
                "groups": [
                    self._group(question, group, rubric) for group in question.groups.values()
                ],
            }

    def _item(self, question: WrittenQuestion, id: str, item: RubricItem) -> Json:
        versions = self.store.log.versions(question.name, id)
        return {
            "id": id,
            "own": id.startswith(OWN),
            "value": item,
            "seen": self.store.log.head_ids(question.name, id),
            "versions": [{"marker": each.marker, "value": each.value} for each in versions],
        }

    def _group(self, question: WrittenQuestion, group: AnswerGroup, rubric: Rubric) -> Json:
        choice = rubric.choice(group.id)
        return {
            "id": group.id,
            "size": group.size,
            "blank": group.blank,
            "earlier": group.earlier,
            "outWith": "" if group.out_with == self._marker else group.out_with,
            "value": choice,
            "points": rubric.score(choice).points,
            "seen": self.store.log.head_ids(question.name, group.id),
            "versions": [
                {"marker": e.marker, "value": e.value, "points": rubric.score(e.value).points}
                for e in self.store.log.versions(question.name, group.id)
                if isinstance(e.value, RubricChoice)
            ],
        }

    def read(self, name: str, id: str, whole: bool) -> tuple[list[Block], bool, list[str]]:
        """What to show, whether the answer was found, and the names if they are shown."""
        with self.store.current():
            question, group = self._find(name, id)
            answer = self.store.answer(question, group)
            blocks = answer if answer and not whole else self.store.notebook(question, group)
            return blocks, bool(answer), self.store.names(question, group) if self._names else []

    def names(self, name: str, id: str) -> list[str]:
        with self.store.current():
            return self.store.names(*self._find(name, id))

    def mark(self, name: str, id: str, choice: RubricChoice, seen: Iterable[str]) -> Json:
        """`seen` is what the page showed. Anything saved since then becomes a conflict."""
        with self.store.current(write=True):
            question, group = self._find(name, id)
            rubric = self.store.rubric(question)
            if not rubric.items.keys() >= set(choice.items):
                raise UserError("That rubric item does not exist. Reload the page.")
            choice = replace(choice, items=tuple(sorted(set(choice.items))))
            changes = self._save(question, [new_edit(name, id, choice, seen, self._marker)])
            reply = {
                "group": self._group(question, group, rubric),
                "generation": self.store.generation,
            }
        self._done.append(changes)
        return reply

    def edit_item(self, name: str, id: str | None, item: RubricItem, seen: Iterable[str]) -> str:
        """With no id, add one. Removing an item takes it from every answer that has it."""
        with self.store.current(write=True):
            question = self._question(name)
            rubric = self.store.rubric(question)
            if id is not None and id not in rubric.items:
                raise UserError("That rubric item does not exist. Reload the page.")
            if not item.comment.strip():
                raise UserError("Give the item a comment. It is what the student reads.")
            if abs(item.points) > question.points and not item.removed:
                raise UserError(
                    f"Give the item from -{question.points:g} to {question.points:g} points."
                )
            id = id or f"item-{secrets.token_hex(8)}"
            edits = [new_edit(name, id, item, seen, self._marker)]
            for group in question.groups if item.removed else ():
                if (choice := rubric.choice(group)) and id in choice.items:
                    rest = replace(choice, items=tuple(i for i in choice.items if i != id))
                    heads = self.store.log.head_ids(name, group)
                    edits.append(new_edit(name, group, rest, heads, self._marker))
            changes = self._save(question, edits)
        self._done.append(changes)
        return id

    def undo(self) -> Json:
        """Undoing is appended like any other change. Gives the place that it changed."""
        if not self._done:
            return {}
        changes = self._done.pop()
        with self.store.current(write=True):
            log, first, edits = self.store.log, changes[0].edit, []
            for edit, before in changes:
                place = edit.question, edit.subject
                if {each.value for each in log.heads(*place)} != {edit.value}:
                    raise UserError("Someone else has changed that since, so it was not undone.")
                value = edit.value
                gone = replace(value, removed=True) if isinstance(value, RubricItem) else None
                restored = [(each.value, each.marker) for each in before]
                edits += [
                    new_edit(*place, value, log.head_ids(*place), marker)
                    for value, marker in restored or [(gone or RubricChoice(), self._marker)]
                ]
            self._save(self._question(first.question), edits)
        return {"question": first.question, "subject": first.subject}

    def _save(self, question: WrittenQuestion, edits: list[Edit]) -> list[_Change]:
        log = self.store.log
        changes = [_Change(each, log.versions(question.name, each.subject)) for each in edits]
        log.add(edits)
        return changes

    def _question(self, name: str) -> WrittenQuestion:
        if name not in self.store.questions:
            raise UserError(f"There is no written question {name!r} now. Reload the page.")
        return self.store.questions[name]

    def _find(self, name: str, id: str) -> tuple[WrittenQuestion, AnswerGroup]:
        question = self._question(name)
        if id not in question.groups:
            raise UserError("That answer no longer counts: a newer submission has replaced it.")
        return question, question.groups[id]
