"""Finds a login or a number that is a classmate's. Each look-up is in an index of the class."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import islice

from ridgeline.checker.exam.results import OwnAnswer
from ridgeline.common.text import clipped, in_words, plain_login
from ridgeline.gradebook.people.students import Student
from ridgeline.gradebook.runs import own_answers
from ridgeline.gradebook.store import Gradebook

_MOST_NAMED = 3
_TYPED_IDS = ("login", "email", "sis", "github")  # what a student may take for their login


class Classmates:
    def __init__(
        self,
        book: Gradebook,
        set_name: str,
        everyone: Mapping[int, Student],
        group_of: Mapping[int, str],
    ) -> None:
        self._book, self._set_name = book, set_name
        self._everyone, self._group_of = everyone, group_of

    def about_login(self, student: int, own: OwnAnswer) -> str:
        """The evidence that the login is not theirs alone. A mistyped one is nobody else's."""
        if own.login in _logins(self._everyone[student]):  # as most are, so no index is built
            return ""
        owners = self._owners.get(own.login, ())
        if any(self._together(student, each) for each in owners):
            return ""
        typed = f"The login in the notebook, {clipped(own.login, 60)},"
        if names := self._others(student, owners):
            return f"{typed} is that of {names}."
        names = self._others(student, self._typists.get(own.login, ()))
        return f"{typed} was also typed by {names}." if names else ""

    def about_number(self, student: int, own: OwnAnswer) -> str:
        """The evidence that a wrong number is a classmate's key, to its last decimal."""
        if own.wrong_number is None:
            return ""
        keys, unit = self._keys, 10.0**-own.decimals
        first = bisect_left(keys, own.wrong_number - unit, key=lambda each: each[0])
        end = bisect_right(keys, own.wrong_number + unit, key=lambda each: each[0])
        if names := self._others(student, (keys[each][1] for each in range(first, end))):
            return f"{own.wrong_number!r} is not right for this student's data, but is for {names}."
        return ""

    def _together(self, one: int, other: int) -> bool:
        return self._group_of.get(one, one) == self._group_of.get(other, other)

    def _others(self, student: int, found: Iterable[int]) -> str:
        others = (each for each in found if not self._together(student, each))
        names = (self._everyone[each].key for each in islice(others, _MOST_NAMED))
        return in_words(list(dict.fromkeys(names)))

    @cached_property
    def _answers(self) -> list[tuple[int, OwnAnswer]]:
        return own_answers(self._book, self._set_name)

    @cached_property
    def _owners(self) -> dict[str, list[int]]:
        owners = defaultdict(list)
        for each in self._everyone.values():
            for login in _logins(each):
                owners[login].append(each.id)
        return owners

    @cached_property
    def _typists(self) -> dict[str, list[int]]:
        typists = defaultdict(list)
        for student, own in self._answers:
            if own.login:
                typists[own.login].append(student)
        return typists

    @cached_property
    def _keys(self) -> list[tuple[float, int]]:
        return sorted({(own.key, student) for student, own in self._answers if own.key is not None})


def _logins(student: Student) -> set[str]:
    ids = [student.key, *(student.ids[kind] for kind in _TYPED_IDS if kind in student.ids)]
    return set(map(plain_login, {*ids, *(id.partition("@")[0] for id in ids)})) - {""}
