"""Counts the independent authors whom `ridgeline similar` lists, and the copies that it finds.

The folder has a JSON file for each author, with the fields of `Author`. docs/similar.md has the
protocol.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

import msgspec

from benchmarks.disguises import DISGUISES, Parts, taken
from ridgeline.checker.notebook.read import read_notebook
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.freeze.load import load_exam
from ridgeline.release.notebook import build_notebook
from ridgeline.similarity.pairs import Work, find_matches
from ridgeline.similarity.traits import traits_of
from ridgeline.workflows.similar import handout_of

ROUNDS = 5  # a fifth of the class copies in each
RING = 5
SMALL_CLASS = 30


class Author(msgspec.Struct):
    functions: Parts
    written: Parts
    added: list[str]  # code cells


class Lesson:
    def __init__(self, problem_set: ProblemSet, given: list[str]) -> None:
        exam = load_exam(problem_set)
        self._notebook = build_notebook(problem_set, exam)
        self._handout = handout_of(problem_set, exam)
        self._handout.add(given)
        self._draw = Random(0)

    def filled_in(self, number: int, author: Author) -> Work:
        cells = []
        for cell in self._notebook.cells:
            tag, source = cell.metadata.ridgeline, cell.source
            if tag.role == "answer":
                source = source.replace("= None", f"= {self._draw.random():.3f}")
                prose = author.written.get(tag.question, "")
                source = source.replace("*Replace this line with your answer.*", prose)
                source = author.functions.get(tag.question, source)
            cells.append({**cell, "source": source, "outputs": []})
        for source in author.added:
            id = self._draw.randbytes(4).hex()
            cells.append({"cell_type": "code", "id": id, "source": source})
        file = json.dumps({**self._notebook, "cells": cells}).encode()
        passages = self._handout.own_passages(read_notebook("lesson.ipynb", file))
        students = frozenset([number])
        return Work(str(number), "", students, frozenset(), passages, [], traits_of(passages))

    def copied(self, number: int, copier: Author, source: Author, disguise: str) -> Work:
        """What the copier does not take is their own work."""
        share, code, prose = DISGUISES[disguise]
        functions = copier.functions | taken(source.functions, share, code, self._draw)
        written = copier.written | taken(source.written, share, prose, self._draw)
        return self.filled_in(number, Author(functions, written, copier.added))

    def listed(self, works: list[Work]) -> list[set[int]]:
        matches = find_matches(works, self._handout.traits)
        return [set(each.first.students | each.second.students) for each in matches]


def trials(
    lesson: Lesson, authors: list[Author], others: list[Author]
) -> Iterator[tuple[str, bool]]:
    """A row of the table, and whether one student, copy or ring was listed.

    The `others` only make the class larger, and are not counted.
    """
    size = len(authors)
    honest = [lesson.filled_in(*each) for each in enumerate(authors + others)]
    listed = set().union(*lesson.listed(honest))
    yield from (("Listed with no copy added", each in listed) for each in range(size))
    for disguise in DISGUISES:
        for first in range(ROUNDS):
            works, sources = honest.copy(), range(first, size - 1, ROUNDS)
            for each in sources:
                works[each + 1] = lesson.copied(
                    each + 1, authors[each + 1], authors[each], disguise
                )
            pairs = lesson.listed(works)
            yield from ((disguise, {each, each + 1} in pairs) for each in sources)
    for source in range(0, size - RING + 1, 2 * RING):
        works, ring = honest.copy(), set(range(source, source + RING))
        for each in ring - {source}:
            disguise = "All of it, scrubbed and reworded"
            works[each] = lesson.copied(each, authors[each], authors[source], disguise)
        found = set().union(*(pair for pair in lesson.listed(works) if pair <= ring))
        yield "Rings of five with every member listed", found == ring


def authors_in(folder: Path) -> list[Author]:
    files = sorted(folder.glob("*.json"))
    return [msgspec.json.decode(each.read_bytes(), type=Author) for each in files]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.similar", description=__doc__)
    parser.add_argument("authors", type=Path)
    parser.add_argument("--set", default="ridge")
    parser.add_argument("--given", type=Path, help="a folder of texts that all the authors had")
    parser.add_argument("--among", type=Path, help="a folder of classmates who are not counted")
    options = parser.parse_args()
    given = [each.read_text("utf-8") for each in options.given.iterdir()] if options.given else []
    lesson = Lesson(Course.find(Path()).problem_set(options.set), given)
    authors = authors_in(options.authors)
    Random(0).shuffle(authors)
    sizes: list[tuple[int, list[Author]]] = (
        [(1, authors_in(options.among))] if options.among else []
    )
    sizes += [(count, []) for count in sorted({1, max(1, round(len(authors) / SMALL_CLASS))})]
    for count, others in sizes:
        classes = [authors[first::count] for first in range(count)]
        counts = Counter(trial for each in classes for trial in trials(lesson, each, others))
        print(f"In classes of about {len(classes[0]) + len(others)}:")
        for row in dict.fromkeys(row for row, _ in counts):
            print(f"  {row}: {counts[row, True]} of {counts[row, True] + counts[row, False]}")


if __name__ == "__main__":
    main()
