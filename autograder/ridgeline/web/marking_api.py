"""What the page asks and does: read a question, mark a group, edit the rubric, undo."""

import secrets
from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from ridgeline.common.errors import UserError
from ridgeline.gradebook.marking.log import Edit, RubricChoice, RubricItem, new_edit
from ridgeline.gradebook.marking.rubric import OWN, Rubric
from ridgeline.marking.model import AnswerGroup, Block, MarkingStore, WrittenQuestion
from ridgeline.web.markdown import markdown_html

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
            topics = self.store.topics
            left = {each.name: len(self.store.unmarked(each)) for each in topics.values()}
            topic = self._topic(name or max(left, key=lambda each: bool(left[each])))
            rubric = self.store.rubric(topic)
            return {
                "title": self.store.title,
                "marker": self._marker,
                "generation": self.store.generation,
                "left": left,
                "name": topic.name,
                "points": topic.points,
                "prompt": markdown_html(topic.prompt),
                "model": markdown_html(topic.model_answer),
                "items": [self._item(topic, id, item) for id, item in rubric.items.items()],
                "groups": [self._group(topic, group, rubric) for group in topic.groups.values()],
            }

    def _item(self, topic: WrittenQuestion, id: str, item: RubricItem) -> Json:
        versions = self.store.log.versions(topic.name, id)
        return {
            "id": id,
            "own": id.startswith(OWN),
            "value": item,
            "seen": self.store.log.head_ids(topic.name, id),
            "versions": [{"marker": each.marker, "value": each.value} for each in versions],
        }

    def _group(self, topic: WrittenQuestion, group: AnswerGroup, rubric: Rubric) -> Json:
        choice = rubric.choice(group.id)
        return {
            "id": group.id,
            "size": group.size,
            "blank": group.blank,
            "earlier": group.earlier,
            "outWith": "" if group.out_with == self._marker else group.out_with,
            "value": choice,
            "points": rubric.score(choice).points,
            "seen": self.store.log.head_ids(topic.name, group.id),
            "versions": [
                {"marker": e.marker, "value": e.value, "points": rubric.score(e.value).points}
                for e in self.store.log.versions(topic.name, group.id)
                if isinstance(e.value, RubricChoice)
            ],
        }

    def read(self, question: str, id: str, whole: bool) -> tuple[list[Block], bool, list[str]]:
        """What to show, whether the answer was found, and the names if they are shown."""
        with self.store.current():
            topic, group = self._find(question, id)
            answer = self.store.answer(topic, group)
            blocks = answer if answer and not whole else self.store.notebook(topic, group)
            return blocks, bool(answer), self.store.names(topic, group) if self._names else []

    def names(self, question: str, id: str) -> list[str]:
        with self.store.current():
            return self.store.names(*self._find(question, id))

    def mark(self, question: str, id: str, choice: RubricChoice, seen: Iterable[str]) -> Json:
        """`seen` is what the page showed. Anything saved since then becomes a conflict."""
        with self.store.current(write=True):
            topic, group = self._find(question, id)
            rubric = self.store.rubric(topic)
            if not rubric.items.keys() >= set(choice.items):
                raise UserError("That rubric item does not exist. Reload the page.")
            choice = replace(choice, items=tuple(sorted(set(choice.items))))
            changes = self._save(topic, [new_edit(question, id, choice, seen, self._marker)])
            reply = {
                "group": self._group(topic, group, rubric),
                "generation": self.store.generation,
            }
        self._done.append(changes)
        return reply

    def edit_item(
        self, question: str, id: str | None, item: RubricItem, seen: Iterable[str]
    ) -> str:
        """With no id, add one. Removing an item takes it from every answer that has it."""
        with self.store.current(write=True):
            topic = self._topic(question)
            rubric = self.store.rubric(topic)
            if id is not None and id not in rubric.items:
                raise UserError("That rubric item does not exist. Reload the page.")
            if not item.comment.strip():
                raise UserError("Give the item a comment. It is what the student reads.")
            if abs(item.points) > topic.points and not item.removed:
                raise UserError(f"Give the item from -{topic.points:g} to {topic.points:g} points.")
            id = id or f"item-{secrets.token_hex(8)}"
            edits = [new_edit(question, id, item, seen, self._marker)]
            for group in topic.groups if item.removed else ():
                if (choice := rubric.choice(group)) and id in choice.items:
                    rest = replace(choice, items=tuple(i for i in choice.items if i != id))
                    heads = self.store.log.head_ids(question, group)
                    edits.append(new_edit(question, group, rest, heads, self._marker))
            changes = self._save(topic, edits)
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
                gone = (
                    replace(edit.value, removed=True)
                    if isinstance(edit.value, RubricItem)
                    else None
                )
                restored = [(each.value, each.marker) for each in before]
                edits += [
                    new_edit(*place, value, log.head_ids(*place), marker)
                    for value, marker in restored or [(gone or RubricChoice(), self._marker)]
                ]
            self._save(self._topic(first.question), edits)
        return {"question": first.question, "subject": first.subject}

    def _save(self, topic: WrittenQuestion, edits: list[Edit]) -> list[_Change]:
        log = self.store.log
        changes = [_Change(each, log.versions(topic.name, each.subject)) for each in edits]
        log.add(edits)
        everyone = any(isinstance(each.value, RubricItem) for each in edits)
        self.store.changed(topic, None if everyone else {each.subject for each in edits})
        return changes

    def _topic(self, name: str) -> WrittenQuestion:
        if name not in self.store.topics:
            raise UserError(f"There is no written question {name!r} now. Reload the page.")
        return self.store.topics[name]

    def _find(self, question: str, id: str) -> tuple[WrittenQuestion, AnswerGroup]:
        topic = self._topic(question)
        if id not in topic.groups:
            raise UserError("That answer no longer counts: a newer submission has replaced it.")
        return topic, topic.groups[id]
