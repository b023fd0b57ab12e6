"""An unzipped release, on the student's machine."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..checker.exam.file import load_exam
from ..checker.exam.model import Exam
from ..common.errors import UserError

FORMAT = 1
CASES = "checker/public.cases"
MANIFEST = "checker/release.json"
PICTURES = "checker/expected"
SKIPPED = "skipped-"  # before the id of an experiment that needs a skipped question


@dataclass(frozen=True)
class Manifest:
    """What a release held, so that a later one can tell the student's work from its own."""

    format: int
    name: str
    release: int
    files: dict[str, str]  # digests, by path
    cells: list[dict[str, Any]]  # the blank notebook's
    contracts: dict[str, str]  # each question's stub or prompt
    blocks: dict[str, str]  # each question's part of the script

    @classmethod
    def parse(cls, data: bytes, where: object) -> "Manifest":
        try:
            fields = json.loads(data)
            if fields["format"] > FORMAT:
                raise UserError(
                    f"{where} is too new for this checker. "
                    "Unzip it in a new folder, and copy your answers there."
                )
            return cls(**fields)
        except (ValueError, TypeError, LookupError) as error:
            raise UserError(f"{where} is damaged. Download the set again.") from error


@dataclass(frozen=True)
class UnpackedBundle:
    path: Path

    @cached_property
    def exam(self) -> Exam:
        return load_exam(self._read(CASES), str(self.path / CASES))

    @cached_property
    def manifest(self) -> Manifest:
        return Manifest.parse(self._read(MANIFEST), self.path / MANIFEST)

    def _read(self, name: str) -> bytes:
        if not (self.path / name).is_file():
            raise UserError(
                f"{self.path / name} is missing. "
                "Unzip the set again in a new folder, and copy your notebook there."
            )
        return (self.path / name).read_bytes()
