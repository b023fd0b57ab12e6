"""`reference/<set>/equivalent_mutants.toml`: the mutants that are right answers too, and why."""

import json
from pathlib import Path
from typing import Annotated

import msgspec

from ridgeline.audit.make_mutants import Key
from ridgeline.common.errors import UserError
from ridgeline.course.paths import ProblemSet
from ridgeline.course.settings import FORMAT, read_settings


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    function: str
    statement: str
    becomes: Annotated[list[str], msgspec.Meta(min_length=1)]
    reason: str
    occurrence: int = 1


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: int = FORMAT
    equivalent: list[_Entry] = []


def equivalents_file(problem_set: ProblemSet) -> Path:
    return problem_set.reference / "equivalent_mutants.toml"


def read_equivalents(problem_set: ProblemSet) -> list[Key]:
    path = equivalents_file(problem_set)
    entries = read_settings(path, _File).equivalent if path.is_file() else []
    for entry in entries:
        if not entry.reason.strip():
            raise UserError(
                f"{path}: the entry for `{entry.becomes[0]}` has no reason. "
                "Say why the change leaves the answer right."
            )
    return [
        Key(entry.function, entry.statement, becomes, entry.occurrence)
        for entry in entries
        for becomes in entry.becomes
    ]


def entry_text(key: Key) -> str:
    """An entry to paste, complete but for its reason."""
    fields = key._asdict() | {"becomes": [key.becomes], "reason": ""}
    if key.occurrence == 1:
        del fields["occurrence"]
    lines = (f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in fields.items())
    return "\n".join(["[[equivalent]]", *lines])
