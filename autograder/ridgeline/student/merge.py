"""Carries a student's work from one release's notebook or script into the next's."""

import difflib
import hashlib
from collections import defaultdict
from collections.abc import Collection
from itertools import accumulate
from typing import Any

from ..checker.notebook.read import Cell, Notebook
from ..checker.notebook.statements import Role
from .bundle import Manifest

Saved = dict[str, Any]  # a cell, as it is in the file
_ALIKE = 0.7


def changed_questions(old: Manifest, new: Manifest) -> list[str]:
    return [
        name for name, words in new.contracts.items() if old.contracts.get(name, words) != words
    ]


def merge_script(text: str, old: Manifest, new: Manifest) -> str:
    """An untouched part is replaced. Anything else that is new goes at the end."""
    for name, block in new.blocks.items():
        if name not in old.blocks:
            text = f"{text.rstrip()}\n\n\n{block}\n"
        elif f"{old.blocks[name]}\n" in text:
            text = text.replace(f"{old.blocks[name]}\n", f"{block}\n")
        elif name in changed_questions(old, new):
            words = "\n".join(f"#   {line}".rstrip() for line in new.contracts[name].splitlines())
            text = f"{text.rstrip()}\n\n\n# Release {new.release} rewords {name}:\n{words}\n"
    return text


def merge_cells(
    mine: Notebook, answered: Collection[str], old: Manifest, new: Manifest
) -> list[Saved]:
    """The new release's cells, with every cell that the student wrote or changed in its place."""
    origins = _origins(mine.cells, old.cells)
    successors = _successors(old.cells, new.cells)
    kept: list[tuple[int, Cell]] = []  # each with the position of the new cell that it precedes
    superseded = set()
    position = 0
    for index, cell in enumerate(mine.cells):
        origin = origins.get(index)
        if origin is None:
            kept.append((position, cell))
            continue
        before, successor = old.cells[origin], successors.get(origin)
        edited = cell.source.strip() != before["source"].strip() or cell.kind != before["cell_type"]
        if successor is None:
            kept += [(position, cell)] if edited else []
            continue
        after = new.cells[successor]
        if after["source"] == before["source"] or (edited and _answer_to(after) in answered):
            superseded.add(successor)
        if edited or successor in superseded:
            kept.append((successor, cell))
        position = successor + 1

    # A stub that the student deleted must not come back and hide their own definition.
    met = {successors.get(origin) for origin in origins.values()}
    superseded |= {
        i for i, cell in enumerate(new.cells) if i not in met and _answer_to(cell) in answered
    }
    placed = defaultdict(list)
    for position, cell in _keeping_last_definitions(kept):
        placed[position].append(cell.raw)
    cells = []
    reworded = changed_questions(old, new)
    for position, saved in enumerate(new.cells):
        if position in superseded and saved["cell_type"] == "code":
            if _answer_to(saved) in reworded and saved["source"].startswith("def "):
                cells.append(_notice(saved, new.release))
        cells += placed[position] + ([] if position in superseded else [saved])
    return _with_distinct_ids(cells + placed[len(new.cells)])


def _answer_to(cell: Saved) -> str | None:
    tag = cell["metadata"]["ridgeline"]
    return tag["question"] if tag["role"] == "answer" else None


def _defined(cell: Cell) -> set[str]:
    statements = cell.code.statements if cell.kind == "code" else ()
    return {name for each in statements if each.role is not Role.STUB for name in each.usage.binds}


def _origins(mine: list[Cell], old: list[Saved]) -> dict[int, int]:
    """For each of the student's cells that began as one of the release's, which that was."""
    origins: dict[int, int] = {}
    sources = [cell["source"].strip() for cell in old]
    runs = difflib.SequenceMatcher(None, [c.source.strip() for c in mine], sources, autojunk=False)
    for start, origin, length in runs.get_matching_blocks():
        origins.update({start + step: origin + step for step in range(length)})
    signs = (
        lambda cell, before: cell.source.strip() == before["source"].strip(),
        lambda cell, before: cell.raw.get("id") == before["id"],
        lambda cell, before: _answer_to(before) in _defined(cell),
        lambda cell, before: difflib.get_close_matches(
            cell.source.split(),
            [before["source"].split()],
            cutoff=_ALIKE,
        ),
    )
    for is_same in signs:
        for origin in sorted(set(range(len(old))) - set(origins.values())):
            free = (i for i in range(len(mine)) if i not in origins)
            found = next((i for i in free if is_same(mine[i], old[origin])), None)
            if found is not None:
                origins[found] = origin
    return origins


def _successors(old: list[Saved], new: list[Saved]) -> dict[int, int]:
    """A question's cells keep their ids. A lesson's cell keeps its id unless it was rewritten."""
    ids = [cell["id"] for cell in new]
    found = {i: ids.index(cell["id"]) for i, cell in enumerate(old) if cell["id"] in ids}
    runs = difflib.SequenceMatcher(None, [cell["id"] for cell in old], ids, autojunk=False)
    for kind, old_start, old_end, new_start, new_end in runs.get_opcodes():
        pairs = zip(range(old_start, old_end), range(new_start, new_end))
        for before, after in pairs if kind == "replace" else ():
            same_tag = old[before]["metadata"] == new[after]["metadata"]
            if same_tag and before not in found and after not in found.values():
                found[before] = after
    return found


def _keeping_last_definitions(kept: list[tuple[int, Cell]]) -> list[tuple[int, Cell]]:
    """Cells follow the new lesson's order, unless that would bring back an older definition."""

    def last(cells: list[tuple[int, Cell]]) -> dict[str, int]:
        return {name: cell.number for _, cell in cells for name in _defined(cell)}

    if last(sorted(kept, key=lambda each: each[0])) == last(kept):
        return kept
    return list(zip(accumulate((position for position, _ in kept), max), (c for _, c in kept)))


def _notice(stub: Saved, release: int) -> Saved:
    text = (
        f"**Release {release} rewords `{_answer_to(stub)}`.** Your answer, below, is as you left "
        f"it. Compare it with the new contract:\n\n```python\n{stub['source']}\n```"
    )
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def _with_distinct_ids(cells: list[Saved]) -> list[Saved]:
    taken: set[str] = set()
    result = []
    for cell in cells:
        name = str(cell.get("id") or "")
        while not name or name in taken:
            name = hashlib.sha256(f"{name} {len(taken)}".encode()).hexdigest()[:12]
        taken.add(name)
        result.append(cell | {"id": name})
    return result
