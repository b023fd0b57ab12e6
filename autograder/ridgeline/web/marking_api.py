"""What the page asks and does: read a question, mark a pile, edit the rubric, undo."""

import secrets
from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from ridgeline.common.errors import UserError
from ridgeline.gradebook.marking.log import Entry, Item, Verdict, new_entry
from ridgeline.gradebook.marking.rubric import OWN, Rubric
from ridgeline.marking.model import Block, Pile, Source, Topic
from ridgeline.web.markdown import markdown_html

Json = dict[str, Any]


class _Change(NamedTuple):
    entry: Entry
    before: list[Entry]  # the versions that it replaced


class Desk:
    def __init__(self, source: Source, marker: str, *, names: bool = False) -> None:
        self.source, self._marker, self._names = source, marker, names
        self._done: list[list[_Change]] = []

    def question(self, name: str | None) -> Json:
        """With no name, the first that has answers left."""
        with self.source.current():
            topics = self.source.topics
            left = {each.name: len(self.source.unmarked(each)) for each in topics.values()}
            topic = self._topic(name or max(left, key=lambda each: bool(left[each])))
            rubric = self.source.rubric(topic)
            return {
                "title": self.source.title,
                "marker": self._marker,
                "generation": self.source.generation,
                "left": left,
                "name": topic.name,
                "points": topic.points,
                "prompt": markdown_html(topic.prompt),
                "model": markdown_html(topic.model_answer),
                "items": [self._item(topic, id, item) for id, item in rubric.items.items()],
                "piles": [self._pile(topic, pile, rubric) for pile in topic.piles.values()],
            }

    def _item(self, topic: Topic, id: str, item: Item) -> Json:
        versions = self.source.ledger.versions(topic.name, id)
        return {
            "id": id,
            "own": id.startswith(OWN),
            "value": item,
            "seen": self.source.ledger.head_ids(topic.name, id),
            "versions": [{"marker": each.marker, "value": each.value} for each in versions],
        }

    def _pile(self, topic: Topic, pile: Pile, rubric: Rubric) -> Json:
        verdict = rubric.verdict(pile.id)
        return {
            "id": pile.id,
            "size": pile.size,
            "blank": pile.blank,
            "earlier": pile.earlier,
            "outWith": "" if pile.out_with == self._marker else pile.out_with,
            "value": verdict,
            "points": rubric.score(verdict).points,
            "seen": self.source.ledger.head_ids(topic.name, pile.id),
            "versions": [
                {"marker": e.marker, "value": e.value, "points": rubric.score(e.value).points}
                for e in self.source.ledger.versions(topic.name, pile.id)
                if isinstance(e.value, Verdict)
            ],
        }

    def read(self, question: str, id: str, whole: bool) -> tuple[list[Block], bool, list[str]]:
        """What to show, whether the answer was found, and the names if they are shown."""
        with self.source.current():
            topic, pile = self._find(question, id)
            answer = self.source.answer(topic, pile)
            blocks = answer if answer and not whole else self.source.notebook(topic, pile)
            return blocks, bool(answer), self.source.names(topic, pile) if self._names else []

    def names(self, question: str, id: str) -> list[str]:
        with self.source.current():
            return self.source.names(*self._find(question, id))

    def mark(self, question: str, id: str, verdict: Verdict, seen: Iterable[str]) -> Json:
        """`seen` is what the page showed. Anything saved since then becomes a conflict."""
        with self.source.current(write=True):
            topic, pile = self._find(question, id)
            rubric = self.source.rubric(topic)
            if not rubric.items.keys() >= set(verdict.items):
                raise UserError("That rubric item does not exist. Reload the page.")
            verdict = replace(verdict, items=tuple(sorted(set(verdict.items))))
            changes = self._save(topic, [new_entry(question, id, verdict, seen, self._marker)])
            reply = {"pile": self._pile(topic, pile, rubric), "generation": self.source.generation}
        self._done.append(changes)
        return reply

    def edit_item(self, question: str, id: str | None, item: Item, seen: Iterable[str]) -> str:
        """With no id, add one. Removing an item takes it from every answer that has it."""
        with self.source.current(write=True):
            topic = self._topic(question)
            rubric = self.source.rubric(topic)
            if id is not None and id not in rubric.items:
                raise UserError("That rubric item does not exist. Reload the page.")
            if not item.comment.strip():
                raise UserError("Give the item a comment. It is what the student reads.")
            if abs(item.points) > topic.points and not item.removed:
                raise UserError(f"Give the item from -{topic.points:g} to {topic.points:g} points.")
            id = id or f"item-{secrets.token_hex(8)}"
            entries = [new_entry(question, id, item, seen, self._marker)]
            for pile in topic.piles if item.removed else ():
                if (verdict := rubric.verdict(pile)) and id in verdict.items:
                    rest = replace(verdict, items=tuple(i for i in verdict.items if i != id))
                    heads = self.source.ledger.head_ids(question, pile)
                    entries.append(new_entry(question, pile, rest, heads, self._marker))
            changes = self._save(topic, entries)
        self._done.append(changes)
        return id

    def undo(self) -> Json:
        """Undoing is appended like any other change. Gives the place that it changed."""
        if not self._done:
            return {}
        changes = self._done.pop()
        with self.source.current(write=True):
            ledger, first, entries = self.source.ledger, changes[0].entry, []
            for entry, before in changes:
                place = entry.question, entry.subject
                if {each.value for each in ledger.heads(*place)} != {entry.value}:
                    raise UserError("Someone else has changed that since, so it was not undone.")
                gone = replace(entry.value, removed=True) if isinstance(entry.value, Item) else None
                restored = [(each.value, each.marker) for each in before]
                entries += [
                    new_entry(*place, value, ledger.head_ids(*place), marker)
                    for value, marker in restored or [(gone or Verdict(), self._marker)]
                ]
            self._save(self._topic(first.question), entries)
        return {"question": first.question, "subject": first.subject}

    def _save(self, topic: Topic, entries: list[Entry]) -> list[_Change]:
        ledger = self.source.ledger
        changes = [_Change(each, ledger.versions(topic.name, each.subject)) for each in entries]
        ledger.add(entries)
        everyone = any(isinstance(each.value, Item) for each in entries)
        self.source.changed(topic, None if everyone else {each.subject for each in entries})
        return changes

    def _topic(self, name: str) -> Topic:
        if name not in self.source.topics:
            raise UserError(f"There is no written question {name!r} now. Reload the page.")
        return self.source.topics[name]

    def _find(self, question: str, id: str) -> tuple[Topic, Pile]:
        topic = self._topic(question)
        if id not in topic.piles:
            raise UserError("That answer no longer counts: a newer submission has replaced it.")
        return topic, topic.piles[id]
