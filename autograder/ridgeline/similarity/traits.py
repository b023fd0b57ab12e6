"""What a submission has that another could share: runs of words or code, operations and ids."""

import re
from collections.abc import Collection, Iterable, Iterator
from enum import Enum, auto
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ridgeline.checker.notebook.read import Cell, Notebook, as_table
from ridgeline.similarity.operations import Operation, operations_in
from ridgeline.similarity.tokens import Token, split_code, without_names, words_in

RUN = 3  # words, or tokens of one statement
MOST_CHARACTERS = 100_000  # of one student's own text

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
    FUNCTIONS = auto()  # the code of the set's own
    OPERATIONS = auto()  # the same code, whatever its spelling
    OTHER_CODE = auto()
    CELL_ID = auto()
    WRONG_OUTPUT = auto()


Traits = dict[Kind, np.ndarray]  # distinct hashes, which hold in this process only


class Passage(NamedTuple):
    where: str
    text: str
    is_code: bool
    cell_id: str = ""  # only if an editor drew it at random
    functions: Collection[str] = ()  # the set's, whose names no copier can change

    def operations(self) -> Iterator[Operation]:
        return operations_in(self.text if self.is_code else "", self.functions)


class Stretch(NamedTuple):
    """Tokens that a run may span."""

    kind: Kind
    tokens: list[Token]
    function: str = ""

    def runs(self, length: int = RUN) -> Iterator[int]:
        """The hash of the run that starts at each token."""
        texts = [each.text for each in self.tokens]
        return map(hash, zip(repeat(self.function), *(texts[at:] for at in range(length))))


class Handout:
    """What every student was given. Earlier releases are known by their cells' tags and ids."""

    def __init__(self, notebook: Notebook, functions: Collection[str], texts: Iterable[str]):
        self._sources = {cell.source for cell in notebook.cells}
        self._ids = {cell.raw.get("id") for cell in notebook.cells}
        self._functions = frozenset(functions)
        names = "|".join(functions)
        self._docstring = re.compile(rf'(?s)(def (?:{names})\([^"]{{0,400}}?:)\s*r?""".*?"""')
        prose = (cell.source for cell in notebook.cells if cell.kind != "code")
        self.traits = traits_of([])
        self.add([*self._sources, *texts, "\n\n".join(prose)])  # Colab's script joins text cells

    def add(self, texts: Iterable[str]) -> None:
        forms = {form for text in texts for form in (text, self._trimmed(text))}
        new = traits_of(
            Passage("", text, is_code, functions=self._functions)
            for text in forms
            for is_code in (True, False)
        )
        self.traits = {kind: np.union1d(self.traits[kind], new[kind]) for kind in Kind}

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
            own.append(each._replace(text=text, functions=self._functions))
            room -= len(text)
        return own

    def _trimmed(self, text: str) -> str:
        return _OUR_WORDS.sub("", self._docstring.sub(r"\1", text))

    def _is_given(self, cell: Cell) -> bool:
        if role := cell.tag.get("role"):
            return role not in ("answer", "check")
        id = str(cell.raw.get("id"))
        from_earlier_release = bool(_RELEASE_ID.fullmatch(id)) and id not in self._ids
        return from_earlier_release or cell.source.startswith(("### Written q", "### Question `"))


def _random_id(cell: Cell) -> str:
    id = str(cell.raw.get("id") or as_table(cell.raw.get("metadata")).get("id"))[:64]
    return id if not cell.tag and _RANDOM_ID.fullmatch(id) else ""


def traits_of(passages: Iterable[Passage], wrong: Iterable[tuple[str, str]] = ()) -> Traits:
    """`wrong` has a question's name and fingerprint for each unusual wrong answer."""
    found: dict[Kind, set[int]] = {kind: set() for kind in Kind}
    found[Kind.WRONG_OUTPUT].update(map(hash, wrong))
    for passage in passages:
        for stretch in stretches(passage):
            found[stretch.kind].update(stretch.runs())
            if stretch.kind is not Kind.WORDS:  # shorter runs outlast small edits
                found[stretch.kind].update(stretch.runs(RUN - 1))
        for operation in passage.operations():
            found[Kind.OPERATIONS].update(operation.traits)
        if passage.cell_id:
            found[Kind.CELL_ID].add(hash(passage.cell_id))
    return {kind: np.fromiter(hashes, np.int64) for kind, hashes in found.items()}


def stretches(passage: Passage) -> Iterator[Stretch]:
    text = passage.text
    if not passage.is_code:
        yield Stretch(Kind.WORDS, words_in(text, 0, len(text)))
        return
    blocks, statements = split_code(text)
    yield from (Stretch(Kind.WORDS, words) for words in blocks)
    for function, tokens in without_names(text, statements, passage.functions):
        start, end = tokens[0].start, tokens[-1].end
        edged = [Token("", start, start), *tokens, Token("", end, end)]
        yield Stretch(Kind.FUNCTIONS if function else Kind.OTHER_CODE, edged, function)
