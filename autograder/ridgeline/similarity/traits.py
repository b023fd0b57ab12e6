"""What a submission has that another could share: runs of words or code, and cells' ids."""

import builtins
import keyword
import re
from collections.abc import Collection, Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ridgeline.checker.notebook.read import Cell, Notebook
from ridgeline.checker.notebook.saved_outputs import as_table

RUN_OF_WORDS = 4
RUN_OF_CODE = 10
MOST_CHARACTERS = 100_000  # of one student's own text

# Not `tokenize`, since broken code is copied too. Brackets and commas are layout.
_CODE = re.compile(
    r"(?P<gap>\n\n(?=\S)|# ?%%.*|\A# ---\n(?:#.*\n)*)"  # with jupytext's cell marks and header
    r"""|(?P<words>#.*|"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"[^"\n]*"|'[^'\n]*')"""
    r"|\.?\w+|[-+*/@=<>%\[]+"
)
# A word that touches an operator is part of a formula, which all right derivations share.
_WORD = re.compile(r"(?<![\w\\^/={.])[^\W\d_]{2,}(?![\w^/={(])")
_FIXED_NAMES = {*keyword.kwlist, *dir(builtins)}
# As Jupyter Notebook, JupyterLab and Colab draw them. Other tools only number the cells.
_RANDOM_ID = re.compile(r"(?!0000)[0-9a-f]{8}(-[0-9a-f-]{27})?|(?=.*[A-Z])(?=.*[a-z])[\w-]{12}")
_RELEASE_ID = re.compile(r"[0-9a-f]{12}")
# A prompt as a script has it, and the label of a written answer.
_OUR_WORDS = re.compile(
    r"(?m)^# (?:Written q|Q)uestion `\w+` \(.*\n(?:#.*\n)*|Your answer to (?=`)"
)
_PASTED_IMAGE = re.compile(r"data:image/[^)\s\"']*")


class Kind(Enum):
    WORDS = auto()
    CODE = auto()
    CELL_ID = auto()
    WRONG_OUTPUT = auto()


Traits = dict[Kind, np.ndarray]  # distinct hashes, which hold in this process only


class Passage(NamedTuple):
    where: str
    text: str
    is_code: bool
    cell_id: str = ""  # only if an editor drew it at random


class Token(NamedTuple):
    text: str
    start: int
    end: int


class Handout:
    """What every student was given. Earlier releases are known by their cells' tags and ids."""

    def __init__(self, notebook: Notebook, functions: Collection[str], texts: Iterable[str]):
        self._sources = {cell.source for cell in notebook.cells}
        self._ids = {cell.raw.get("id") for cell in notebook.cells}
        names = "|".join(functions)
        self._docstring = re.compile(rf'(?s)(def (?:{names})\([^"]{{0,400}}?:)\s*r?""".*?"""')
        prose = (cell.source for cell in notebook.cells if cell.kind != "code")
        given = [*self._sources, *texts, "\n\n".join(prose)]  # Colab's script joins text cells
        given += [self._trimmed(each) for each in given]
        self.traits = traits_of(
            [Passage("", text, is_code) for text in given for is_code in (True, False)]
        )

    def own_passages(self, notebook: Notebook) -> list[Passage]:
        """The cells and modules that a student wrote in, without stubs' docstrings or prompts."""
        found = [
            Passage(
                f"cell {cell.number}" if cell.number else "script",
                "" if cell.source in self._sources else cell.source,
                cell.kind == "code",
                _random_id(cell),
            )
            for cell in notebook.cells
            if not self._is_given(cell)
        ]
        found += [Passage(f"{name}.py", text, True) for name, text in notebook.modules.items()]
        own, room = [], MOST_CHARACTERS
        for each in found:
            text = self._trimmed(_PASTED_IMAGE.sub("", each.text)[:room])
            own.append(each._replace(text=text))
            room -= len(text)
        return own

    def _trimmed(self, text: str) -> str:
        return _OUR_WORDS.sub("", self._docstring.sub(r"\1", text))

    def _is_given(self, cell: Cell) -> bool:
        if role := _tag(cell).get("role"):
            return role not in ("answer", "check")
        id = str(cell.raw.get("id"))
        from_earlier_release = bool(_RELEASE_ID.fullmatch(id)) and id not in self._ids
        return from_earlier_release or cell.source.startswith(("### Written q", "### Question `"))


def _tag(cell: Cell) -> dict[str, object]:
    return as_table(as_table(cell.raw.get("metadata")).get("ridgeline"))


def _random_id(cell: Cell) -> str:
    id = str(cell.raw.get("id") or as_table(cell.raw.get("metadata")).get("id"))[:64]
    return id if not _tag(cell) and _RANDOM_ID.fullmatch(id) else ""


def traits_of(passages: Iterable[Passage], wrong: Iterable[tuple[str, str]] = ()) -> Traits:
    """`wrong` has a question's name and fingerprint for each unusual wrong answer."""
    found: dict[Kind, set[int]] = {kind: set() for kind in Kind}
    found[Kind.WRONG_OUTPUT].update(map(hash, wrong))
    for passage in passages:
        for kind, tokens in tokens_of(passage):
            found[kind].update(runs(kind, tokens))
        if passage.cell_id:
            found[Kind.CELL_ID].add(hash(passage.cell_id))
    return {kind: np.fromiter(hashes, np.int64) for kind, hashes in found.items()}


def tokens_of(passage: Passage) -> Iterator[tuple[Kind, list[Token]]]:
    """Words are in lower case, and every name that a student could change is `_`.

    Code comes a block at a time: in a script, a run across two cells would not be the handout's.
    """
    if not passage.is_code:
        yield Kind.WORDS, _words(passage.text, 0, len(passage.text))
        return
    words: list[Token] = []
    code: list[Token] = []
    for match in _CODE.finditer(passage.text):
        if match.lastgroup == "words":
            words += _words(passage.text, *match.span())
        elif match.lastgroup == "gap":
            yield from [(Kind.WORDS, words), (Kind.CODE, code)]
            words, code = [], []
        else:
            is_name = match[0].isidentifier() and match[0] not in _FIXED_NAMES
            code.append(Token("_" if is_name else match[0], *match.span()))
    yield from [(Kind.WORDS, words), (Kind.CODE, code)]


def _words(text: str, start: int, end: int) -> list[Token]:
    return [Token(each[0].lower(), *each.span()) for each in _WORD.finditer(text, start, end)]


def run_length(kind: Kind) -> int:
    return RUN_OF_CODE if kind is Kind.CODE else RUN_OF_WORDS


def runs(kind: Kind, tokens: list[Token]) -> Iterator[int]:
    """The hash of the run that starts at each token."""
    texts = [each.text for each in tokens]
    return map(hash, zip(*(texts[start:] for start in range(run_length(kind)))))
