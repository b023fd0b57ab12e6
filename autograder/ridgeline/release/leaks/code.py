"""Recognizes the course's private functions in any text: code, comments, prose or hints."""

import ast
import contextlib
import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ridgeline.course.paths import Course
from ridgeline.course.sections import private_lines

# Brackets, commas, quotes and comment marks are left out, so that layout makes no difference.
_TOKEN = re.compile(r"(?:\.?[A-Za-z_]\w*|\d+(?:\.\d+)?|[-+*/@=<%\[\]])")
_COMMENT = re.compile(r"  # .*")
_SHORTEST = 6  # tokens, to be recognized word for word
_SHORTEST_RENAMED = 16
_SHARE = 2 / 3


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(_COMMENT.sub("", text))


def _spaced(tokens: list[str]) -> str:
    return f" {' '.join(tokens)} "


def _unnamed(tokens: list[str]) -> list[str]:
    return ["_" if each.isidentifier() and not keyword.iskeyword(each) else each for each in tokens]


@dataclass(frozen=True)
class _Body:
    what: str
    lines: list[list[str]]  # the tokens of each

    def is_in(self, spaced: str, unnamed: str) -> bool:
        """Most of its lines as they are, or all of it with other names."""
        tokens = [token for line in self.lines for token in line]
        copied = sum(len(line) for line in self.lines if _spaced(line) in spaced)
        return copied >= max(_SHARE * len(tokens), _SHORTEST) or (
            len(tokens) >= _SHORTEST_RENAMED and _spaced(_unnamed(tokens)) in unnamed
        )


class PrivateCode:
    """The solutions, alternatives and mistakes of every set."""

    def __init__(self, course: Course) -> None:
        patterns = ("*/solution.py", "*/mistakes.py", "*/alternatives/*.py")
        paths = [
            path for each in patterns for path in sorted(course.root.glob(f"reference/{each}"))
        ]
        self._bodies = [body for path in paths for body in _bodies(path, course.root)]

    def in_text(self, text: str) -> list[str]:
        tokens = _tokens(text)
        if "return" not in tokens and "=" not in tokens:
            return []
        spaced, unnamed = _spaced(tokens), _spaced(_unnamed(tokens))
        return [body.what for body in self._bodies if body.is_in(spaced, unnamed)]


def _bodies(path: Path, root: Path) -> Iterator[_Body]:
    with contextlib.suppress(SyntaxError, UnicodeDecodeError):  # an unfinished set stops no other
        source = path.read_text(encoding="utf-8-sig")
        lines = private_lines(source)
        body = ast.parse(source).body
        methods = [each for node in body if isinstance(node, ast.ClassDef) for each in node.body]
        # An __init__ mostly stores its arguments, as any class may do, so it is no secret.
        for node in [*body, *(each for each in methods if getattr(each, "name", "") != "__init__")]:
            if isinstance(node, ast.FunctionDef):
                statements = node.body[1:] if ast.get_docstring(node) else node.body
                own = lines[statements[0].lineno - 1 : node.end_lineno] if statements else []
                tokens = [_tokens(line) for line in own if not line.lstrip().startswith("#")]
                what = f"the code of {node.name}, from {path.relative_to(root).as_posix()}"
                yield _Body(what, [line for line in tokens if line])
