"""Which names a piece of code binds, reads and may change. When in doubt, it says that it may."""

import ast
import copy
from collections.abc import Callable, Iterable
from itertools import product
from typing import Any

# Calls that only show their arguments, or that belong to the lesson.
SHOWING_ROOTS = frozenset(
    """
    print display check ready plots plt ax axes axs fig sns
    """.split()
)
# Functions and methods that change nothing and return something new.
_PURE = frozenset(
    """
    abs all any argmax argmin argsort array astype bar boxplot column_stack copy corr corrcoef
    count cov deepcopy describe dot drop empty empty_like eye float format full head hist hstack
    idxmax idxmin info int inv isinstance len max mean median merge min norm ones ones_like plot
    range repr round scatter solve sort_values sqrt std str sum tail tolist type var vstack
    zeros zeros_like
    """.split()
)
# Methods that change nothing, but whose result may share the object's memory.
_VIEWS = frozenset(
    """
    get items keys ravel reshape set_index squeeze to_numpy values view
    """.split()
)
# Library functions that change an argument even when their result is used.
_CHANGING = frozenset("next setattr delattr shuffle heappop fill_diagonal copyto put at".split())
# Methods that keep their argument inside the object.
_KEEPING = frozenset("append extend insert add update setdefault".split())
# Methods that change their object, whatever it is called.
_IN_PLACE = _KEEPING | frozenset("pop remove sort reverse clear fill register".split())
_MOST_PAIRS = 2500

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def root(node: ast.expr) -> str:
    """The name that an expression such as `a.b[0].c()` starts with."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def called_name(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def edited(node: Any, **fields: Any) -> Any:
    """A copy of the node, with these fields in place of its own."""
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def _shared(node: ast.AST | None) -> set[str]:
    """The names whose objects the value of `node` may be, hold or be a view of."""
    match node:
        case ast.Name():
            return {node.id}
        case ast.Attribute() | ast.Subscript() | ast.Starred() | ast.keyword():
            return _shared(node.value)
        case ast.Call(func=ast.Name(id="max" | "min")):
            pass  # these return one of their arguments
        case ast.Call() if called_name(node) in _PURE:
            return set()
        case None | ast.BinOp() | ast.UnaryOp() | ast.Compare() | ast.JoinedStr():
            return set()
    return {name for child in ast.iter_child_nodes(node) for name in _shared(child)}


class Usage:
    """What running some code does now, and what the functions that it defines do later."""

    def __init__(self, nodes: Iterable[ast.AST]) -> None:
        self.binds: set[str] = set()
        self.reads: set[str] = set()
        self.calls: set[str] = set()
        self.called_paths: set[str] = set()  # such as "random.seed", inside functions too
        self.call_nodes: set[ast.Call] = set()  # inside functions too
        self.stores: set[str] = set()  # an item or attribute is assigned, added or removed
        self.touches: set[str] = set()  # a call may change the object
        self.passes: set[tuple[str, str]] = set()  # (function, argument)
        self.harmless_calls: set[tuple[str, str]] = set()  # (method, object), if a library's
        self.methods: set[str] = set()  # of the classes that it defines
        self.shares: set[tuple[str, str]] = set()  # (name, a name whose object it may share)
        self.imports: set[str] = set()  # full module names, inside functions too
        self.later_reads: set[str] = set()
        self.later_calls: set[str] = set()
        self.later_stores: set[str] = set()  # rebinding a global counts
        self.later_touches: set[str] = set()
        self.later_passes: set[tuple[str, str]] = set()
        self.changes_arguments = False
        self.stores_in_arguments = False
        self.unused_parameters: set[str] = set()
        self._globals: set[str] = set()
        self._returned: set[str] = set()
        for node in nodes:
            self._visit(node)

    def _visit(self, node: ast.AST) -> None:
        if type(node) is ast.Name:
            (self.reads if type(node.ctx) is ast.Load else self.binds).add(node.id)
            return
        if type(node) is ast.Constant:
            return
        handler = _HANDLERS.get(type(node))
        if handler is None or not handler(self, node):
            for field in node._fields:  # quicker than ast.iter_child_nodes
                value = getattr(node, field, None)
                for child in value if type(value) is list else (value,):
                    if isinstance(child, ast.AST) and child._fields:
                        self._visit(child)

    # A handler returns True when it has dealt with the node's children itself.

    def _member(self, node: ast.Attribute | ast.Subscript) -> None:
        if type(node.ctx) is not ast.Load:
            self.stores.add(root(node))

    def _augmented(self, node: ast.AugAssign) -> None:
        self.reads.add(root(node.target))
        self.stores.add(root(node.target))

    def _share(self, targets: Iterable[ast.expr], value: ast.AST | None) -> None:
        names, sources = {name for each in targets for name in _shared(each)}, _shared(value)
        if len(names) * len(sources) > _MOST_PAIRS:
            raise ValueError("too many names in one assignment")
        self.shares.update(product(names, sources))

    def _assignment(self, node: ast.Assign) -> None:
        self._share(node.targets, node.value)

    def _annotated(self, node: ast.AnnAssign) -> bool:
        if node.value:  # only a class or a decorator looks at annotations
            self._visit(ast.Assign([node.target], node.value))
        return True

    def _loop(self, node: ast.For) -> None:
        self._share([node.target], node.iter)

    def _expression(self, node: ast.Expr) -> None:
        """A call whose result is dropped is there to change something."""
        call = node.value
        if isinstance(call, ast.Call) and root(call) not in SHOWING_ROOTS:
            if called_name(call) not in _PURE:
                self.touches |= _shared(call) - {root(call)}

    def _call(self, node: ast.Call) -> None:
        name, start = called_name(node), root(node)
        self.call_nodes.add(node)
        if isinstance(node.func, ast.Name):
            self.calls.add(name)
            self.called_paths.add(name)
        elif isinstance(node.func, ast.Attribute):
            owner = getattr(node.func.value, "attr", None) or getattr(node.func.value, "id", "")
            self.called_paths.add(f"{owner}.{name}")
            if name in _IN_PLACE and start not in ("np", "numpy"):
                self.stores.add(start)
        if start in SHOWING_ROOTS and start != name:
            return
        arguments = {each for value in (*node.args, *node.keywords) for each in _shared(value)}
        self.passes |= {(start, argument) for argument in arguments}
        if start in SHOWING_ROOTS:  # a function of the student's own may have such a name
            return
        if name in _CHANGING:
            self.stores |= arguments
        for keyword in node.keywords:
            if keyword.arg in ("out", "inplace"):
                self.touches |= _shared(keyword) | {start}
        if name in _PURE or name in _VIEWS:
            self.harmless_calls.add((name, start))
        else:
            self.touches |= _shared(node.func)
            if name in _KEEPING:
                self.shares |= {(start, argument) for argument in arguments}

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            self.binds.add(alias.asname or alias.name.partition(".")[0])
            self.imports.add(getattr(node, "module", None) or alias.name)

    def _return(self, node: ast.Return) -> None:
        self._returned |= _shared(node.value)

    def _global(self, node: ast.Global) -> None:
        self._globals.update(node.names)

    def _capture(self, node: ast.ExceptHandler | ast.MatchAs | ast.MatchStar) -> None:
        if node.name:
            self.binds.add(node.name)

    def _comprehension(self, node: ast.ListComp) -> bool:
        own = Usage(generator.target for generator in node.generators).binds
        outermost = node.generators[0].iter  # the one part that sees the names outside
        self._visit(outermost)
        unread = own - self.reads
        for child in ast.iter_child_nodes(node):
            parts = [child]
            if isinstance(child, ast.comprehension):
                self._share([child.target], child.iter)
                parts = [child.iter, *child.ifs]
            for part in parts:
                if part is not outermost:
                    self._visit(part)
        self.reads -= unread
        return True

    def _class(self, node: ast.ClassDef) -> bool:
        before = set(self.binds)
        for child in ast.iter_child_nodes(node):
            self._visit(child)
            if isinstance(child, ast.AnnAssign):
                self._visit(child.annotation)
        self.methods |= self.binds - before
        self.binds = before | {node.name}
        return True

    def _function(self, node: Function) -> bool:
        signature = node.args
        defaults = [value for value in (*signature.defaults, *signature.kw_defaults) if value]
        for value in defaults:
            self._visit(value)
        declared = [*signature.posonlyargs, *signature.args, *signature.kwonlyargs]
        if isinstance(node, ast.Lambda):
            body = Usage([ast.Expr(node.body)])
        else:
            body = Usage(node.body)
            self.binds.add(node.name)
            for decorator in node.decorator_list:
                self._decorator(decorator, declared)
        parameters = {a.arg for a in (*declared, signature.vararg, signature.kwarg) if a}
        local = (parameters | body.binds) - body._globals
        changed = body._behind(body.stores | body.touches | body.later_stores | body.later_touches)
        # Through its result, its defaults or a global that it sets, a function may alias others.
        exposed = body._behind(body._returned | body._globals) - local
        exposed.update(*map(_shared, defaults))
        self.shares |= {(getattr(node, "name", ""), name) for name in exposed}
        for function, argument in body.passes | body.later_passes:
            self.later_passes |= {(function, name) for name in body._behind({argument}) - local}

        self.imports |= body.imports
        self.called_paths |= body.called_paths
        self.call_nodes |= body.call_nodes
        self.later_reads |= (body.reads | body.later_reads) - local
        self.later_calls |= (body.calls | body.later_calls) - local
        self.later_stores |= (body.stores | body.later_stores) - local | body._globals & body.binds
        self.later_touches |= changed - local
        self.changes_arguments |= bool(changed & parameters) or body.changes_arguments
        self.stores_in_arguments |= bool(body.stores & parameters - body.binds)
        self.unused_parameters |= parameters - body.reads - body.later_reads
        return True

    def _decorator(self, decorator: ast.expr, parameters: list[ast.arg]) -> None:
        self._visit(ast.Call(decorator, [], []) if type(decorator) is ast.Attribute else decorator)
        for parameter in parameters:
            if parameter.annotation:
                self._visit(parameter.annotation)

    def _behind(self, names: set[str]) -> set[str]:
        """These names, and those whose objects they may share."""
        for _ in range(8):  # chains of aliases are short
            sources = {source for name, source in self.shares if name in names}
            if sources <= names:
                break
            names = names | sources
        return names


_HANDLERS: dict[type, Callable[..., bool | None]] = {
    ast.Attribute: Usage._member,
    ast.Subscript: Usage._member,
    ast.AugAssign: Usage._augmented,
    ast.Assign: Usage._assignment,
    ast.AnnAssign: Usage._annotated,
    ast.For: Usage._loop,
    ast.Expr: Usage._expression,
    ast.Call: Usage._call,
    ast.Global: Usage._global,
    ast.Return: Usage._return,
    ast.ClassDef: Usage._class,
    **dict.fromkeys((ast.Import, ast.ImportFrom), Usage._import),
    **dict.fromkeys((ast.ExceptHandler, ast.MatchAs, ast.MatchStar), Usage._capture),
    **dict.fromkeys(
        (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp), Usage._comprehension
    ),
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda), Usage._function),
}
