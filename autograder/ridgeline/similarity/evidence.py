"""Says why a pair is listed, marks what the two share, and writes the page."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from ridgeline.common.text import counted, in_words
from ridgeline.reports.templates import template
from ridgeline.similarity.operations import spans
from ridgeline.similarity.pairs import Match, Work
from ridgeline.similarity.traits import RUN, Kind, Passage, stretches

MOST_SHOWN = 300  # pairs side by side, so that a browser can open the page


@dataclass(frozen=True)
class Excerpt:
    where: str
    cell_id: str  # only if the other has it too
    pieces: list[tuple[str, bool]]  # the whole text, and whether the other has each piece too


@dataclass(frozen=True)
class Side:
    label: str
    term: str  # empty for the present one
    excerpts: list[Excerpt]


@dataclass(frozen=True)
class Pair:
    first: Side
    second: Side
    strength: float  # 1 is just enough to be listed
    reasons: list[str]


@dataclass(frozen=True)
class Comparison:
    title: str
    compared: int
    archived: int
    unread: list[str]  # students whose files could not be read
    pairs: list[Pair]  # the strongest first


def page(comparison: Comparison) -> str:
    return template("similar.html").render(vars(comparison), most_shown=MOST_SHOWN)


def explain(match: Match) -> Pair:
    shared: dict[Kind, set[int]] = {kind: set() for kind in Kind}
    shared |= {kind: set(traits.tolist()) for kind, traits in match.shared.items()}
    first, tokens = _side(match.first, shared)
    second, _ = _side(match.second, shared)
    wrong = [each[0] for each in match.first.wrong if hash(each) in shared[Kind.WRONG_OUTPUT]]
    ids, words = len(shared[Kind.CELL_ID]), tokens[Kind.WORDS]
    functions, other = tokens[Kind.FUNCTIONS], tokens[Kind.OTHER_CODE]
    share = f"{match.share_of_functions:.0%} of what is unusual in their functions"
    reasons = [
        (ids, f"the random id of {counted(ids, 'added cell')}"),
        (words, f"{counted(words, 'word')} of comments or prose"),
        (wrong, f"unusual wrong outputs of {in_words(wrong)}"),
        (functions, f"{share} ({counted(functions, 'token')}, names aside)"),
        (tokens[Kind.OPERATIONS], f"{share} (names, spelling and temporaries aside)"),
        (other, f"{counted(other, 'token')} of other code, names aside"),
    ]
    return Pair(first, second, match.strength, [text for found, text in reasons if found])


def _side(work: Work, shared: dict[Kind, set[int]]) -> tuple[Side, Counter[Kind]]:
    """Also counts the shared operations, and the tokens that lie in shared runs."""
    excerpts, total = [], Counter[Kind]()
    wrong = [each[0] for each in work.wrong if hash(each) in shared[Kind.WRONG_OUTPUT]]
    for passage in work.passages:
        pieces, tokens = _marked(passage, shared)
        total += tokens
        cell_id = passage.cell_id if hash(passage.cell_id) in shared[Kind.CELL_ID] else ""
        if +tokens or cell_id or any(f"def {name}(" in passage.text for name in wrong):
            excerpts.append(Excerpt(passage.where, cell_id, pieces))
    return Side(work.label, work.term, excerpts), total


def _marked(
    passage: Passage, shared: dict[Kind, set[int]]
) -> tuple[list[tuple[str, bool]], Counter[Kind]]:
    marks, counts = bytearray(len(passage.text)), Counter[Kind]()
    for stretch in stretches(passage):
        kind, tokens, _ = stretch
        starts = (start for start, run in enumerate(stretch.runs()) if run in shared[kind])
        covered = {at for start in starts for at in range(start, start + RUN) if tokens[at].text}
        counts[kind] += len(covered)
        for place in covered:
            start, end = tokens[place].start, tokens[place].end
            # One mark runs on to the next token, but not into a comment or another line.
            if place + 1 in covered and _is_layout(passage.text[end : tokens[place + 1].start]):
                end = tokens[place + 1].start
            marks[start:end] = b"\1" * (end - start)
    nodes = [
        each.node for each in passage.operations() if shared[Kind.OPERATIONS] & set(each.traits)
    ]
    counts[Kind.OPERATIONS] = len(nodes)
    for start, end in spans(passage.text, nodes):
        marks[start:end] = b"\1" * (end - start)
    pieces, start = [], 0
    for marked, run in groupby(marks):
        end = start + len(list(run))
        pieces.append((passage.text[start:end], bool(marked)))
        start = end
    return pieces, counts


def _is_layout(text: str) -> bool:
    return "\n" not in text and "#" not in text
