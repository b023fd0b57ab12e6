"""One student's feedback, as a page that stands alone. It holds nothing meant for staff."""

import re
from dataclasses import replace
from functools import lru_cache
from html import escape

import msgspec

from ridgeline.checker.display import STYLE, question_html
from ridgeline.checker.exam.results import QuestionResult
from ridgeline.common.text import printable
from ridgeline.gradebook.grades import Grade, GradeStatus, QuestionGrade
from ridgeline.gradebook.runs import load_result
from ridgeline.gradebook.sets import GradedSet
from ridgeline.gradebook.store import Gradebook
from ridgeline.reports.sentences import late_sentences, override_sentence, written_verdict

PAGE_START = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="generator" content="Ridgeline">"""

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
# All under one class, since some platforms show the page inside another.
_STYLE = """
:root{color-scheme:light dark}
.feedback{font:16px/1.5 system-ui,sans-serif;max-width:50em;margin:2em auto;padding:0 1em;
 overflow-wrap:anywhere}
.feedback h1{font-size:1.5em;margin:0}
.feedback h2{font-size:1.1em;margin:1.6em 0 .4em}
.feedback header p{margin:.2em 0}
.feedback header .grade{font-size:2em;font-weight:600}
.feedback .quiet{opacity:.75}
.feedback .said{white-space:pre-wrap}
.feedback .aside{margin:-.5em 0 .5em;padding:.3em .9em;border-left:4px solid #888;
 background:#88888814}
.feedback .aside p{margin:.2em 0}
.feedback .aside pre{margin:.4em 0;overflow-x:auto;font-size:.9em}
"""
_NO_SCORE = {
    GradeStatus.UNREADABLE: "This is not a zero. Ask the course staff how to hand it in again.",
    GradeStatus.GRADER_FAULT: "This is our fault, not yours. The course staff will grade it again.",
}


def feedback_page(book: Gradebook, graded: GradedSet, grade: Grade) -> str:
    result = load_result(book, grade.submission.run) if grade.submission else None
    who = grade.student.name or grade.student.key
    body = [f"<header>{_tag('h1', graded.title)}{_tag('p', who, 'quiet')}{_head(grade)}</header>"]
    if grade.status is GradeStatus.GRADED:
        body += [_tag("p", note) for note in (result.notes if result else ())]
        prompts = {each.name: each.prompt for each in graded.questions}
        results = result.questions if result else {}
        code = [
            _automatic(name, each, results.get(name))
            for name, each in grade.questions.items()
            if not each.written
        ]
        written = [
            _written(name, each, prompts[name])
            for name, each in grade.questions.items()
            if each.written
        ]
        body += ["<h2>Code and short answers</h2>", *code]
        body += ["<h2>Written answers</h2>", *written] if written else []
    return (
        f'{PAGE_START}\n<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"{_tag('title', f'{graded.title}: feedback for {who}')}\n<style>{_STYLE}{STYLE}</style>\n"
        '</head><body><main class="feedback">\n' + "\n".join(body) + "\n</main></body></html>\n"
    )


def _tag(kind: str, text: str, css: str = "") -> str:
    opening = f'{kind} class="{css}"' if css else kind
    return f"<{opening}>{escape(printable(text))}</{kind}>" if text else ""


def _head(grade: Grade) -> str:
    if grade.status is GradeStatus.EXCUSED:  # the reason is private
        return _tag("p", "Excused", "grade") + _tag("p", "This set does not count for you.")
    if grade.total is None:
        lines = [grade.reason, _NO_SCORE.get(grade.status, "")]
        return _tag("p", "No score yet", "grade") + "".join(_tag("p", line) for line in lines)
    lines = late_sentences(grade)
    if grade.override:
        lines.append(override_sentence(grade.override, "the total"))
    elif unmarked := sum(grade.questions[name].max_points for name in grade.unmarked):
        lines.append(f"Written answers worth {unmarked:g} more are still to be marked.")
    if grade.team:
        lines.append("This is your group's submission.")
    score = f"{grade.total:g} / {grade.max_points:g}{'' if grade.final else ' so far'}"
    return _tag("p", score, "grade") + "".join(_tag("p", line) for line in lines)


def _automatic(name: str, question: QuestionGrade, result: QuestionResult | None) -> str:
    if result is None:
        return _by_person(name, question, "marked by staff" if question.override else "not marked")
    block = _block(name, msgspec.json.encode(result), question.points)
    aside = _override(question)
    return f'{block}<div class="aside">{aside}</div>' if aside else block


@lru_cache(256)
def _block(name: str, result: bytes, points: float | None) -> str:
    """Most of a class has the same few results, and rendering is most of a page's cost."""
    decoded = msgspec.json.decode(result, type=QuestionResult)
    return question_html(name, replace(decoded, points=points))


def _written(name: str, question: QuestionGrade, prompt: str) -> str:
    comment = _tag("p", question.mark.comment if question.mark else "", "rl-hint said")
    asked = re.sub(r"`([^`\n]+)`", r"<code>\1</code>", _tag("p", prompt, "quiet"))
    return _by_person(name, question, written_verdict(question), asked + comment)


def _by_person(name: str, question: QuestionGrade, verdict: str, more: str = "") -> str:
    points, most = question.points, question.max_points
    look = "passed" if points == most else "wrong" if question.mark else "unattempted"
    score = _tag("span", f"{'–' if points is None else f'{points:g}'} / {most:g}", "rl-points")
    head = f"<p>{score}{_tag('b', name)}: {verdict}</p>"
    return f'<div class="rl rl-{look}">{head}{more}{_override(question)}</div>'


def _override(question: QuestionGrade) -> str:
    return _tag("p", override_sentence(question.override, "this")) if question.override else ""
