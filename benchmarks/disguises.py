"""The ways in which a copier hides a classmate's work. Each gives only the parts that are taken."""

import ast
import re
from collections.abc import Callable
from itertools import pairwise
from random import Random

Parts = dict[str, str]  # by question
Change = Callable[[str, Random], str]
_FILLERS = ("thus", "really", "which", "then", "simply", "quite")
_NEEDLESS = ("assert {} is not None", "unused = np.shape({})", "{0} = np.copy({0})", "print({})")


def kept(text: str, draw: Random) -> str:
    return text


def renamed(code: str, draw: Random) -> str:
    """Every parameter and variable has a new name. Comments stay."""
    tree = ast.parse(code)
    names = _names(tree, ast.Store) | {n.arg for n in ast.walk(tree) if isinstance(n, ast.arg)}
    new = dict(zip(sorted(names), (f"v{n}" for n in draw.sample(range(999), len(names)))))
    return re.sub(r"#.*|(?<![.\w])\w+", lambda word: new.get(word[0], word[0]), code)


def scrubbed(code: str, draw: Random) -> str:
    """Renamed and reformatted, with no comments, and with independent assignments swapped."""
    tree = ast.parse(renamed(code, draw))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.For):
            body = node.body = [each for each in node.body if not _is_text(each)] or [ast.Pass()]
            for one, next in pairwise(range(len(body))):
                if _may_swap(body[one], body[next]) and draw.random() < 0.5:
                    body[one], body[next] = body[next], body[one]
    return ast.unparse(tree)


def respelled(code: str, draw: Random) -> str:
    """Scrubbed, with each matrix product spelled in one of three ways, at random."""
    return ast.unparse(_Products(draw).visit(ast.parse(scrubbed(code, draw))))


def rewritten(code: str, draw: Random) -> str:
    """Respelled, and half of the other operations too. Temporaries are removed and added."""
    tree = ast.parse(respelled(code, draw))
    for body in _bodies(tree):
        for one, next in list(pairwise(body)):
            if draw.random() < 0.5 and _inline(one, next, tree):
                body.remove(one)
        for each in body.copy():
            if isinstance(each, ast.Assign | ast.Return) and draw.random() < 0.3:
                body[body.index(each) : body.index(each)] = _split(each, draw)
    return ast.unparse(_Spellings(draw).visit(tree))


def padded(code: str, draw: Random) -> str:
    """Scrubbed, with `while` for each counting loop, and a needless line before a third of all."""
    tree = ast.parse(scrubbed(code, draw))
    names = [each.arg for each in ast.walk(tree) if isinstance(each, ast.arg)] or ["None"]
    for body in _bodies(tree):
        for each in body.copy():
            before = draw.choice(_NEEDLESS) if draw.random() < 1 / 3 else ""
            new = ast.parse(before.format(draw.choice(names))).body
            match each:
                case ast.For(ast.Name(count), ast.Call(ast.Name("range"), [end]), steps):
                    steps += ast.parse(f"{count} += 1").body
                    test = _expression(f"{count} < {{}}", end)
                    new += [*ast.parse(f"{count} = 0").body, ast.While(test, steps, each.orelse)]
                case _:
                    new.append(each)
            body[body.index(each) : body.index(each) + 1] = new
    return ast.unparse(tree)


def reworded(text: str, draw: Random) -> str:
    """The sentences are shuffled, and one word in five is replaced."""
    sentences = re.split(r"(?<=[.?]) ", text)
    words = " ".join(draw.sample(sentences, len(sentences))).split()
    return " ".join(draw.choice(_FILLERS) if draw.random() < 0.2 else each for each in words)


# The share of the questions that is taken, and what is done to their code and to their prose.
DISGUISES: dict[str, tuple[float, Change | None, Change | None]] = {
    "All of it, renamed": (1, renamed, kept),
    "All of it, scrubbed": (1, scrubbed, kept),
    "All of it, scrubbed and reworded": (1, scrubbed, reworded),
    "Half of it, renamed": (0.5, renamed, kept),
    "The prose alone": (1, None, kept),
    "The code alone, renamed": (1, renamed, None),
    "The code alone, scrubbed": (1, scrubbed, None),
    "The prose alone, reworded": (1, None, reworded),
    "The code alone, respelled": (1, respelled, None),
    "The code alone, rewritten": (1, rewritten, None),
    "The code alone, padded": (1, padded, None),
}


def taken(parts: Parts, share: float, change: Change | None, draw: Random) -> Parts:
    if change is None:
        return {}
    names = draw.sample(sorted(parts), round(share * len(parts)))
    return {name: change(parts[name], draw) for name in names}


def _names(node: ast.AST, use: type = ast.expr_context) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def _is_text(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _may_swap(one: ast.stmt, other: ast.stmt) -> bool:
    clash = _names(one, ast.Store) & _names(other) or _names(other, ast.Store) & _names(one)
    return isinstance(one, ast.Assign) and isinstance(other, ast.Assign) and not clash


def _bodies(tree: ast.AST) -> list[list[ast.stmt]]:
    return [each.body for each in ast.walk(tree) if isinstance(each, ast.FunctionDef | ast.For)]


def _expression(form: str, *parts: ast.expr) -> ast.expr:
    return ast.parse(form.format(*(f"({ast.unparse(each)})" for each in parts)), mode="eval").body


def _inline(one: ast.stmt, next: ast.stmt, tree: ast.AST) -> bool:
    """Only a name that the next statement alone reads."""
    match one, next:
        case ast.Assign([ast.Name(name)], value), ast.Assign() | ast.Return() if next.value:
            uses = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and n.id == name]
            if len(uses) == 2 and name in _names(next.value):
                form = ast.unparse(next.value)
                if "{" not in form:
                    next.value = _expression(re.sub(rf"\b{name}\b(?!=)", "{0}", form), value)
                    return True
    return False


def _split(statement: ast.Assign | ast.Return, draw: Random) -> list[ast.stmt]:
    """The statement that sets a new temporary, if a part can be taken out."""
    sums = [each for each in ast.walk(statement) if isinstance(each, ast.BinOp)]
    sides = [(each, side) for each in sums for side in ("left", "right")]
    sides = [each for each in sides if isinstance(getattr(*each), ast.BinOp | ast.Call)]
    if not sides or _names(statement.value or statement, ast.Store):
        return []
    (node, side), name = draw.choice(sides), f"t{draw.randrange(10**6)}"
    part = ast.unparse(getattr(node, side))
    setattr(node, side, ast.Name(name, ast.Load()))
    return ast.parse(f"{name} = {part}").body


class _Spellings(ast.NodeTransformer):
    def __init__(self, draw: Random) -> None:
        self._draw = draw

    def visit(self, node: ast.AST) -> ast.AST:
        node = self.generic_visit(node)
        match node if self._draw.random() < 0.5 else None:
            case ast.Attribute(matrix, "T"):
                return _expression("np.transpose({})", matrix)
            case ast.Call(ast.Name("len"), [array]):
                return _expression("{}.shape[0]", array)
            case ast.Subscript(ast.Attribute(array, "shape"), ast.Constant(0)):
                return _expression("len({})", array)
            case ast.Call(ast.Attribute(ast.Name("np"), "sum" | "mean" as name), [array], []):
                return _expression(f"{{}}.{name}()", array)
            case ast.BinOp(base, ast.Pow(), ast.Constant(2)):
                return _expression("np.square({})", base)
            case ast.BinOp(left, ast.Add() | ast.Mult() as operator, right):
                return ast.BinOp(right, operator, left)
            case ast.AugAssign(ast.Name() as name, operator, value):
                return ast.Assign([name], ast.BinOp(name, operator, value), lineno=0)
            case ast.Assign([ast.Name(name) as target], ast.BinOp(ast.Name(same), operator, value)):
                return ast.AugAssign(target, operator, value) if name == same else node
        return node


class _Products(ast.NodeTransformer):
    def __init__(self, draw: Random) -> None:
        self._draw = draw

    def visit(self, node: ast.AST) -> ast.AST:
        match node := self.generic_visit(node):
            case (
                ast.BinOp(left, ast.MatMult(), right)
                | ast.Call(ast.Attribute(_, "dot" | "matmul"), [left, right])
                | ast.Call(ast.Attribute(left, "dot"), [right])
            ):
                form = self._draw.choice(["{} @ {}", "np.dot({}, {})", "{}.dot({})"])
                return _expression(form, left, right)
        return node
