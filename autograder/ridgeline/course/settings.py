"""Reads the course's TOML files, and holds the settings of a problem set."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from ridgeline.common.errors import UserError

FORMAT = 1
Credit = Annotated[float, msgspec.Meta(ge=0, lt=1)]
Points = Annotated[float, msgspec.Meta(ge=0, le=100_000)]
Settings = TypeVar("Settings")


class SetSettings(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """The contents of `assignments/<set>/set.toml`."""

    format: int
    title: str
    order: int = 1000
    datasets: tuple[str, ...] = ()  # files of datasets/ that students get, under data/
    barred: tuple[str, ...] = ()  # top-level modules refused inside graded code
    libraries: tuple[str, ...] = ()  # further ones that graded code may import
    changed_argument_credit: Credit = 0.75
    edge_credit: Credit = 0.5
    borrow: tuple[str, ...] = ()  # other sets' questions, each as SET.QUESTION
    skip: tuple[str, ...] = ()
    points: dict[str, Points] = {}  # by question
    exam: bool = False


def read_settings(path: Path, shape: type[Settings]) -> Settings:
    """Read one of the course's TOML files as `shape`."""
    try:
        table: dict[str, Any] = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if isinstance(table.get("format"), int) and table["format"] > FORMAT:
            raise UserError(f"{path} was written for a newer Ridgeline. Upgrade Ridgeline.")
        return msgspec.convert(table, shape)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, UnicodeDecodeError) as error:
        raise UserError(f"{path}: {error}. Correct the file and run the command again.") from error
