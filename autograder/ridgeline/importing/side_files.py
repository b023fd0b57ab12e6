"""Finds the data, modules and images that students need, and moves their paths into the set."""

import base64
import re
import sys
from contextlib import suppress
from importlib.metadata import packages_distributions
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from ridgeline.checker.notebook import read
from ridgeline.common.text import in_words
from ridgeline.importing.model import Assignment, Cell, Kind
from ridgeline.release.needs import IMAGES

_IMAGE = re.compile(
    r"""!\[[^\]]*\]\(\s*<?(?P<plain>[^)">]+?)>?(?:\s+"[^"]*")?\s*\)"""
    r"""|(?i:<img\b[^>]*?\bsrc\s*=\s*)(?P<quote>["']?)(?P<tagged>[^"'>]+?)(?P=quote)(?:\s[^>]*|/)?>"""
)
_PATH = re.compile(r"""(?<=["'`(*])[\w./][\w./ -]{0,200}\.\w{1,8}(?=["'`)*])""")
_IMPORT = re.compile(r"(?m)^\s*(?:from|import) +(\w+)")
_FROM_PACKAGE = re.compile(r"(?m)^(\s*(?:from|import) +)((?:\w+\.)+)(\w+)(?= +(?:import|as)\b)")
_PRIVATE_NAME = re.compile(r"(?i)solution|hidden|answers|nbgrader_config|\.ipynb$")
_PRIVATE_TEXT = re.compile(rb"BEGIN (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)|# ?SOLUTION|OK_FORMAT")


def side_files(assignment: Assignment, saved: list[read.Cell], folder: Path) -> dict[str, bytes]:
    """Only what the students' cells, a solution or the settings name is taken."""
    files = _Files(assignment, folder)
    for path in (path for each in assignment.listed for path in _files_in(folder / each)):
        files.take(path)
    public = [cell for cell in assignment.cells if not cell.hidden]
    for cell in public:
        if cell.kind in (Kind.TEXT, Kind.WRITTEN, Kind.TASK):
            cell.shown = files.with_images(cell, saved[cell.number - 1])
            cell.source = _IMAGE.sub("*(The notebook has an image here.)*", cell.source)
        elif cell.kind is not Kind.TEST:  # a module that only tests import may know the answers
            files.take_modules(cell.shown)
        files.take_data(cell.shown)
        files.take_data(cell.source if cell.kind is Kind.ANSWER else "")
    seen = "\n".join(cell.source if cell.kind is Kind.ANSWER else cell.shown for cell in public)
    for path in _files_in(folder / "data"):  # its path may be put together in the code
        if path.stem in seen:
            files.take(path)
    for cell in assignment.cells:
        cell.shown, cell.source = files.moved(cell.shown), files.moved(cell.source)
    beside = (path for each in (folder, folder / "data") for path in sorted(each.glob("[!.]*.*")))
    taken = {PurePosixPath(place).name for place in files.contents}
    left = [path.name for path in beside if path.suffix != ".ipynb" and path.name not in taken]
    if left:
        assignment.notes.append(f"These files beside it are left out: {in_words(left[:20])}.")
    return files.contents


def _files_in(path: Path) -> list[Path]:
    found = sorted(path.rglob("[!.]*.*")) if path.is_dir() else [path]
    return [each for each in found if each.is_file() and "__pycache__" not in each.parts]


class _Files:
    def __init__(self, assignment: Assignment, folder: Path) -> None:
        self._folder, self._notes = folder, assignment.notes
        self._private = [(folder / each).resolve() for each in assignment.private]
        self._places: dict[Path, str] = {}
        self.contents: dict[str, bytes] = {}

    def take(self, path: Path) -> str:
        """Its path in the set. Empty if it is missing or private."""
        path = path.resolve()
        if path in self._places or not path.is_file():
            return self._places.get(path, "")
        # The folders above the notebook say nothing of whether a file is private.
        shared = next(filter(self._folder.is_relative_to, path.parents), path.parent)
        data, name = path.read_bytes(), path.relative_to(shared).as_posix()
        if _PRIVATE_NAME.search(name) or _PRIVATE_TEXT.search(data):
            return ""
        if any(map(path.is_relative_to, self._private)):
            return ""
        if path.suffix != ".py":
            self._places[path] = self._add(f"data/{path.name}", data)
        elif "/" in name and self._is_name_taken(path):
            return ""
        else:
            self._places[path], text = path.name, read.script_text(data)
            self.take_modules(text)
            self.take_data(text)
            self.contents[path.name] = self.moved(text).encode()
        return self._places[path]

    def _is_name_taken(self, module: Path) -> bool:
        """A set has no packages, so a module must be able to stand beside the notebook."""
        taken = {"__init__", "check", *sys.stdlib_module_names, *packages_distributions()}
        beside = (self._folder / module.name).exists()
        return beside or module.stem in taken or module.name in self._places.values()

    def _add(self, place: str, data: bytes) -> str:
        while self.contents.setdefault(place, data) != data:
            place = str(PurePosixPath(place).with_stem(PurePosixPath(place).stem + "_"))
        return place

    def take_modules(self, code: str) -> None:
        for name in _IMPORT.findall(code):
            self.take(self._folder / f"{name}.py")
        for found in _FROM_PACKAGE.finditer(code):
            self.take(self._module(found))

    def _module(self, found: re.Match[str]) -> Path:
        return self._folder.joinpath(*found[2].split("."), f"{found[3]}.py").resolve()

    def take_data(self, text: str) -> None:
        for path in _PATH.findall(text):
            if not (path.startswith("/") or path.endswith(".py") or path in self.contents):
                self.take(self._folder / path)

    def moved(self, text: str) -> str:
        text = _FROM_PACKAGE.sub(
            lambda at: at[1] + at[3] if self._module(at) in self._places else at[0], text
        )
        return _PATH.sub(lambda at: self._places.get((self._folder / at[0]).resolve(), at[0]), text)

    def with_images(self, cell: Cell, saved: read.Cell) -> str:
        def shown(found: re.Match[str]) -> str:
            address = found["plain"] or found["tagged"]
            if address.startswith(("http://", "https://", "data:")):
                return found[0]
            name = unquote(address.removeprefix("attachment:"))
            path, data = self._folder / name, b""
            for kind, content in saved.raw.get("attachments", {}).get(name, {}).items():
                path = Path(f"cell_{cell.number}.{kind.partition('/')[2].partition('+')[0]}")
                with suppress(ValueError):  # a damaged one counts as missing
                    data = base64.b64decode("".join(content))
            if not data and path.is_file():
                data = path.read_bytes()
            if not data or path.suffix.lower() not in IMAGES:
                self._notes.append(f"Cell {cell.number} loses the image {name}, not found here.")
                return ""
            place = self._add("images/" + re.sub(r"[^\w.-]", "_", path.name), data)
            return found[0].replace(address, place)

        return _IMAGE.sub(shown, cell.shown)
