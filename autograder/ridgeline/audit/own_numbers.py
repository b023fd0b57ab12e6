"""Shows that students' own keys differ, and that each is well defined."""

from pathlib import Path

import numpy as np

from ridgeline.audit.findings import MOST_SHARE, Findings
from ridgeline.checker.exam.model import ShortAnswer
from ridgeline.checker.exam.own_numbers import draw_data, key_of
from ridgeline.freeze.build import RELATIVE_ALLOWANCE

STUDENTS = 1000
_NUDGE = 1e-10  # of each number in the data: more than right methods differ by in rounding
_MOST_ALIKE = 0.001  # of the pairs of students
_MOST_FALSE_ALARMS = 0.01  # of the keys


def check_own_numbers(question: ShortAnswer, where: Path, findings: Findings) -> None:
    assert question.own and question.decimals is not None
    own, name, rng = question.own, question.name, np.random.default_rng(0)
    keys, nudged = np.full((2, STUDENTS), np.nan)
    for student in range(STUDENTS):
        try:
            data = draw_data(own, f"student{student}")
            keys[student] = key_of(own, data)
            near = tuple(each * (1 + rng.uniform(-_NUDGE, _NUDGE, each.shape)) for each in data)
            nudged[student] = key_of(own, near)
        except Exception as error:
            fault = f"{name} has no key for some students"
            findings.complain(where, fault, "Mend its data or its key.", repr(error))
            return

    # A function can pass with an error of this size, and its number must then be right too.
    spread = np.abs(nudged - keys) / MOST_SHARE + RELATIVE_ALLOWANCE * np.abs(keys)
    if unsteady := np.count_nonzero(~(spread <= question.within)):
        findings.complain(
            where,
            f"the key of {name} is not well defined",
            "Draw data that are further from a tie or a singular matrix, or raise `within`.",
            f"Right methods could differ by more than `within` for {unsteady} of {STUDENTS:,}.",
        )
        return

    keys.sort()
    alike = int(np.sum(_followers(keys, question.within)))
    pairs = STUDENTS * (STUDENTS - 1) // 2
    if alike > _MOST_ALIKE * pairs:
        findings.complain(
            where,
            f"the keys of {name} are too alike",
            "Draw a scale or a level for each student, or lower `within`.",
            f"In {alike:,} of {pairs:,} pairs of students, one's key is right for the other.",
        )
    elif np.mean(_followers(keys, 10.0**-question.decimals) > 0) > _MOST_FALSE_ALARMS:
        fault = f"a wrong answer to {name} would often be a classmate's key by chance"
        findings.complain(where, fault, "Ask for more `decimals`.")
    different = len(np.unique(keys.round(question.decimals)))
    findings.own_keys = (
        f"{name}: {different:,} different keys for {STUDENTS:,} students, each well defined; "
        f"{alike:,} of {pairs:,} pairs are within the allowed error"
    )


def _followers(keys: np.ndarray, distance: float) -> np.ndarray:
    """For each of the sorted keys, how many of the later ones are this near."""
    return np.searchsorted(keys, keys + distance, side="right") - np.arange(1, len(keys) + 1)
