"""What the page asks and does: read a question, mark a group, edit the rubric, undo."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec.structs import replace

from ridgeline.common.errors import UserError
from ridgeline.gradebook.marking.log import OWN, Edit, RubricChoice, RubricItem
from ridgeline.gradebook.marking.rubric import Hold, Rubric
from ridgeline.marking.claims import Claims
from ridgeline.marking.model import AnswerGroup, Block, MarkingStore, WrittenQuestion
from ridgeline.reports.markdown import markdown_html

Json = dict[str, Any]


class Refusal(UserError):
    """Sending it again would not help, as it might after a full disk."""


class MarkRequest(msgspec.Struct):
    value: RubricChoice
    seen: list[str]  # the edits that it replaces. Any other that stands makes a conflict.
    settles: bool = False  # the marker chose this version in a conflict
    continues: bool = False  # more of the comment that the last request began
    # The page names its edit, so that it can send it again when no reply comes.
    id: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{20}$")] | None = None


class ItemRequest(msgspec.Struct):
    id: str | None  # None adds an item
    value: RubricItem
    seen: list[str]
    settles: bool = False


class _Change(NamedTuple):
    edit: Edit
    before: list[Edit]  # the versions that it replaced


class MarkingApi:
    def __init__(
        self, store: MarkingStore, marker: str, *, names: bool = False, claims: Claims | None = None
    ) -> None:
        """Markers who work at once share their `claims`."""
        self.store, self._marker, self._names = store, marker, names
        self._claims = claims or Claims()
        self._done: list[list[_Change]] = []
        # Tells this marker's work on this file from any other that a browser keeps.
        place = f"{store.database.path.resolve()}\0{store.set_name}\0{marker}"
        self.key = hashlib.sha256(os.fsencode(place)).hexdigest()[:16]

    def stamp(self) -> str:
        self._claims.renew(self._marker)
        with self.store.current():
            return self.store.stamp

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
                "key": self.key,
                "stamp": self.store.stamp,
                "rubricIsBehind": self.store.rubric_is_behind(question),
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
        standing = rubric.standing(group.id)
        in_conflict = standing.hold is Hold.CONFLICT
        heads = self.store.log.head_ids(question.name, group.id)
        return {
            "id": group.id,
            "size": group.size,
            "blank": group.blank,
            "earlier": group.earlier,
            "overrides": group.overrides,
            "outWith": "" if group.out_with == self._marker else group.out_with,
            "value": standing.choice,
            "points": standing.points,
            "hold": standing.hold,
            "seen": [] if in_conflict else heads,
            "heads": heads,
            "versions": [each._asdict() for each in rubric.versions(group.id)],
        }

    def claim(self, name: str, ids: list[str]) -> Json:
        """The first of these answers that needs a mark, and that nobody else has open."""
        with self.store.current():
            wanted = [each.id for each in self.store.unmarked(self._question(name), ids)]
        group, others = self._claims.take(self._marker, name, wanted)
        return {"group": group, "others": others}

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

    def mark(self, name: str, id: str, request: MarkRequest) -> Json:
        with self.store.current(write=True):
            question, group = self._find(name, id)
            log, rubric, stamp = self.store.log, self.store.rubric(question), self.store.stamp
            changes = []
            if request.id not in log.edits:
                if not rubric.items.keys() >= set(request.value.items):
                    raise Refusal("That rubric item does not exist. Reload the page.")
                self._check_settling(name, id, request)
                choice = replace(request.value, items=tuple(sorted(set(request.value.items))))
                edit = log.new_edit(name, id, choice, request.seen, self._marker)
                changes = self._save([replace(edit, id=request.id or edit.id)])
            reply = {
                "group": self._group(question, group, rubric),
                "stamps": [stamp, self.store.stamp],
            }
        if changes:
            if request.continues and self._done and self._done[-1][0].edit.id in request.seen:
                changes = [_Change(changes[0].edit, self._done.pop()[0].before)]
            self._done.append(changes)
        return reply

    def _check_settling(self, name: str, id: str, request: MarkRequest | ItemRequest) -> None:
        replaced = {e.value for e in self.store.log.heads(name, id) if e.id in request.seen}
        if len(replaced - {RubricChoice()}) > 1 and not request.settles:
            raise Refusal("Markers disagree on that. Choose the version to keep first.")

    def edit_item(self, name: str, request: ItemRequest) -> str:
        """Removing an item takes it from every answer that has it. Gives the item's id."""
        id, item = request.id or f"item-{secrets.token_hex(8)}", request.value
        with self.store.current(write=True):
            question = self._question(name)
            if request.id and id not in self.store.log.item_ids(name):
                raise Refusal("That rubric item does not exist. Reload the page.")
            if not item.comment.strip():
                raise Refusal("Give the item a comment. It is what the student reads.")
            if abs(item.points) > question.points and not (item.removed or request.settles):
                raise Refusal(
                    f"Give the item from -{question.points:g} to {question.points:g} points."
                )
            self._check_settling(name, id, request)
            edit = self.store.log.new_edit(name, id, item, request.seen, self._marker)
            changes = self._save([edit, *(self._unticked(question, id) if item.removed else ())])
        self._done.append(changes)
        return id

    def _unticked(self, question: WrittenQuestion, id: str) -> Iterator[Edit]:
        """Each marker's version apart, so that no conflict is settled and no hold is lifted."""
        log = self.store.log
        for edit in (each for group in question.groups for each in log.heads(question.name, group)):
            if isinstance(edit.value, RubricChoice) and id in edit.value.items:
                rest = tuple(each for each in edit.value.items if each != id)
                yield self._again(replace(edit, value=replace(edit.value, items=rest)), [edit])

    def _again(self, edit: Edit, instead_of: list[Edit]) -> Edit:
        """A new edit that says the same, by the same marker and under the same rubric."""
        replaces = [each.id for each in instead_of]
        new = self.store.log.new_edit(
            edit.question, edit.subject, edit.value, replaces, edit.marker
        )
        return replace(new, revision=edit.revision, format=edit.format)

    def undo(self) -> Json:
        """Undoing is appended like any other change. Gives the place that it changed."""
        with self.store.current(write=True):
            # `ridgeline undo` may have taken some back already.
            self._done = [each for each in self._done if each[0].edit.id in self.store.log.edits]
            if not self._done:
                return {}
            changes = self._done.pop()
            self.store.log.add([edit for each in changes for edit in self._undoing(each)])
        return {"question": changes[0].edit.question, "subject": changes[0].edit.subject}

    def _undoing(self, change: _Change) -> list[Edit]:
        """Another marker's version stays as it is."""
        edit, before = change
        heads = self.store.log.heads(edit.question, edit.subject)
        own = [each for each in heads if (each.value, each.marker) == (edit.value, edit.marker)]
        if not own:
            raise Refusal("Someone else has changed that since, so it was not undone.")
        if isinstance(edit.value, RubricItem):
            others = [each for each in heads if each not in own]
            before = before or others or [replace(edit, value=replace(edit.value, removed=True))]
        return [self._again(each, own) for each in before or [replace(edit, value=RubricChoice())]]

    def _save(self, edits: list[Edit]) -> list[_Change]:
        log, changes = self.store.log, []
        for edit in edits:
            heads = log.heads(edit.question, edit.subject)
            changes.append(_Change(edit, [each for each in heads if each.id in edit.replaces]))
        log.add(edits)
        return changes

    def _question(self, name: str) -> WrittenQuestion:
        if name not in self.store.questions:
            raise Refusal(f"There is no written question {name!r} now. Reload the page.")
        return self.store.questions[name]

    def _find(self, name: str, id: str) -> tuple[WrittenQuestion, AnswerGroup]:
        question = self._question(name)
        if id not in question.groups:
            raise Refusal("That answer no longer counts: a newer submission has replaced it.")
        return question, question.groups[id]
