"""Writes a set's findings out for its author."""

import os
import textwrap

from ridgeline.audit.findings import Complaint, Findings, LimitUse
from ridgeline.common.text import counted
from ridgeline.course.paths import ProblemSet


def report(problem_set: ProblemSet, findings: Findings, seeds: int) -> str:
    count = len(findings.complaints)
    verdict = f"FAILED, with {counted(count, 'complaint')}" if count else "passed"
    lines = [f"{problem_set.name}: {verdict}"]
    if findings.unchanged:
        lines.append(f"  {counted(findings.unchanged, 'question')} unchanged, and not tried again")
    if findings.solutions:
        lines += [
            f"  {counted(findings.solutions, 'right solution')} and "
            f"{counted(findings.mistakes, 'named mistake')}, on {counted(seeds, 'seed')}",
            f"  most of the allowance used: {_share(findings.allowance)}",
            f"  most of a time limit used: {_share(findings.time)}",
        ]
    if findings.mutants:
        fates = ", ".join(f"{number} {fate}" for fate, number in findings.mutants.most_common())
        lines.append(f"  {counted(findings.mutants.total(), 'mutant')}: {fates}")
    if findings.own_keys:
        lines.append(f"  {findings.own_keys}")
    lines += [f"\n{_complaint(each)}" for each in findings.complaints]
    text = "\n".join(lines).replace(f"{problem_set.course.root}{os.sep}", "")
    return text + "\n" * bool(count)


def _complaint(complaint: Complaint) -> str:
    heading = ": ".join(filter(None, [complaint.where, complaint.fault]))
    details = "\n".join(filter(None, [complaint.evidence.strip(), complaint.remedy]))
    return f"  {heading}\n{textwrap.indent(details, '    ')}".rstrip()


def _share(share: LimitUse) -> str:
    return f"{share.used:.1%}, by {share.by}" if share.by else "none"
