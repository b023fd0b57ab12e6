"""Digests of what code says, whatever its comments, docstrings and layout, or Python's version."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

from ridgeline.checker.notebook.usage import Usage, called_name, root
from ridgeline.common.files import file_digest

# Arguments of `question` that bear on no case, and those that bear on no input.
_NOT_CASES = {"points", "helpers", "either_sign", "barred"}
_NOT_INPUTS = {*_NOT_CASES, "returns", "allowance", "ordered", "properties", "seconds"}
_BY_STRING = set("eval exec globals vars __import__ import_module run_path exec_module".split())
_CHANGING = {
    *"add append clear extend insert pop popitem remove reverse setdefault sort update".split(),
    *"choice integers normal permutation random shuffle standard_normal uniform".split(),
}
_EVERYTHING = "*"


def _parse(source: str | bytes) -> ast.Module:
    """Without docstrings, or the empty strings that some versions put in an f-string."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef):
            node.body = node.body[ast.get_docstring(node, clean=False) is not None :]
        elif isinstance(node, ast.JoinedStr):
            node.values = [each for each in node.values if getattr(each, "value", None) != ""]
    return tree


def _dump(node: Any) -> Any:
    """`ast.dump` shows the empty fields that each version adds."""
    if isinstance(node, ast.AST):
        fields = [(k, _dump(v)) for k, v in ast.iter_fields(node) if v is not None and v != []]
        return type(node).__name__, fields
    return list(map(_dump, node)) if isinstance(node, list) else node


def digest(value: Any) -> str:
    return file_digest(ascii(value).encode())


def statement_digests(source: str | bytes) -> list[str]:
    try:
        return [digest(_dump(each)) for each in _parse(source).body]
    except (SyntaxError, ValueError):
        return [digest(source)]


def module_name(path: str) -> str:
    """What a suite imports a file of the course as; empty for any other file."""
    importable = path.startswith(("reference/", "autograder/suites/")) and path.endswith(".py")
    name = path.removeprefix("autograder/").removesuffix(".py").removesuffix("/__init__")
    return name.replace("/", ".") if importable else ""


class _Module:
    """A file's statements, by the names that they bind."""

    def __init__(self, name: str, path: Path, inputs_only: bool) -> None:
        self.package = name if path.stem == "__init__" else name.rpartition(".")[0]
        self.tree = _parse(path.read_bytes())
        calls = [each for each in ast.walk(self.tree) if isinstance(each, ast.Call)]
        ignored = _NOT_INPUTS if inputs_only else _NOT_CASES
        for call in calls:
            if called_name(call) == "question":
                call.args = call.args[inputs_only:]  # the first is the solution
                call.keywords = [each for each in call.keywords if each.arg not in ignored]
            elif called_name(call) == "mistake":
                del call.args[1:]  # the hint
        self.imported: dict[str, str] = {}  # the dotted path behind each name
        self.bound: dict[str, ast.stmt] = {}
        self.effects: list[ast.stmt] = []  # statements that do more than give names to things
        bindings: Counter[str] = Counter()
        for node in self.tree.body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = dict(self.imports(node))
                self.imported |= names
                bindings.update(list(names))
                if not any(name == "*" or "." in name for name in names):
                    continue
            else:
                self.bound |= dict.fromkeys(binds := Usage([node]).binds, node)
                bindings.update(binds)
            defines = isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign)
            if not defines or Usage([node]).stores:
                self.effects.append(node)
        # Where a name is bound twice or changed in place, any statement may bear on its value.
        self.unclear = {name for name, count in bindings.items() if count > 1}
        self.unclear |= {root(c) for c in calls if called_name(c) in _CHANGING} & self.bound.keys()
        usage = Usage(self.tree.body)
        self.unclear |= usage.stores | usage.later_stores

    def imports(self, node: ast.AST) -> Iterator[tuple[str, str]]:
        """Each name that is imported anywhere in `node`, with its dotted path."""
        for each in ast.walk(node):
            if isinstance(each, ast.Import):
                yield from ((a.asname or a.name, a.name) for a in each.names)
            elif isinstance(each, ast.ImportFrom):
                home = resolve_name("." * each.level + (each.module or ""), self.package)
                yield from ((a.asname or a.name, f"{home}.{a.name}") for a in each.names)


class Source:
    """The course's modules. With `inputs_only`, each `question(...)` has only its inputs."""

    def __init__(self, course: Path, files: Iterable[str], *, inputs_only: bool) -> None:
        self._paths = {name: course / each for each in files if (name := module_name(each))}
        self._paths = {name: path for name, path in self._paths.items() if path.is_file()}
        self._module = cache(lambda name: _Module(name, self._paths[name], inputs_only))

    def reached(self, suite: str, declared_at: str, functions: Iterable[str] = ()) -> str:
        """A digest of a question's call, of `functions` by dotted path, and of all they use."""
        found: set[str] = set()
        followed: set[str] = set()

        def follow(dotted: str) -> None:
            """Take in a module, a name in one, or (for "module.") only its effects."""
            home, _, name = (f"{dotted}.*" if dotted in self._paths else dotted).rpartition(".")
            if dotted in followed or home not in self._paths:
                return
            followed.add(dotted)
            module = self._module(home)
            for each in module.effects:
                take(home, each)
            for path in module.imported.values():
                follow(f"{path if path in self._paths else path.rpartition('.')[0]}.")
            if name == _EVERYTHING or name in module.unclear:
                take(home, module.tree)
            elif name in module.bound:
                take(home, module.bound[name])
            elif name in module.imported:
                found.add(f"{dotted} is {module.imported[name]}")
                follow(module.imported[name])

        def take(home: str, node: ast.AST) -> None:
            if (key := f"{home} {digest(_dump(node))}") in found:
                return
            found.add(key)
            module, usage, nodes = self._module(home), Usage([node]), list(ast.walk(node))
            if any(isinstance(n, ast.Call) and called_name(n) in _BY_STRING for n in nodes):
                for each in self._paths:
                    follow(each)
            for _, dotted in module.imports(node):
                follow(dotted)
            members = {id(n.value): n.attr for n in nodes if isinstance(n, ast.Attribute)}
            for used in nodes:
                if isinstance(used, ast.Name) and used.id in usage.reads | usage.later_reads:
                    if (target := module.imported.get(used.id)) in self._paths:
                        follow(f"{target}.{members.get(id(used), _EVERYTHING)}")
                    else:
                        follow(f"{home}.{used.id}")

        calls: list[ast.AST] = [
            call
            for call in _plain_calls(self._module(suite).tree)
            if f"{self._paths[suite]}, line {call.lineno}" == declared_at
        ]
        for node in calls or [self._module(suite).tree]:
            take(suite, node)
        for dotted in (f"{suite}.", *functions):
            follow(dotted)
        return digest(sorted(found))


def _plain_calls(node: ast.AST) -> Iterator[ast.Call]:
    """The calls of `question` that are outside any function, loop or branch."""
    if isinstance(node, ast.Call) and called_name(node) == "question":
        yield node
    elif isinstance(node, ast.Module | ast.Assign | ast.AnnAssign | ast.List | ast.Tuple):
        for child in ast.iter_child_nodes(node):
            yield from _plain_calls(child)
