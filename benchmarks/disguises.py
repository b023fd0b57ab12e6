"""The ways in which a copier hides a classmate's work. Each gives only the parts that are taken."""

import ast
import re
from collections.abc import Callable
from itertools import pairwise
from random import Random

Parts = dict[str, str]  # by question
Change = Callable[[str, Random], str]
_FILLERS = ("thus", "really", "which", "then", "simply", "quite")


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
                form = self._draw.choice(["({}) @ ({})", "np.dot({}, {})", "({}).dot({})"])
                spelled = form.format(ast.unparse(left), ast.unparse(right))
                return ast.parse(spelled, mode="eval").body
        return node
