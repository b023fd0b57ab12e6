"""Shows one question's result, as plain text and as HTML. Every interface uses these two."""

import re
from html import escape
from textwrap import indent

from ..common.text import printable
from .exam.results import Outcome, QuestionResult

_VERDICTS = {
    Outcome.PASSED: "passed",
    Outcome.WRONG: "not right yet",
    Outcome.UNATTEMPTED: "not attempted",
    Outcome.CRASHED: "stopped with an error",
    Outcome.TIMED_OUT: "ran out of time",
    Outcome.REFUSED: "uses a barred library",
    Outcome.GRADER_FAULT: "not graded, through no fault of yours",
}

# Text takes the page's own colour, and tints are translucent, so light and dark themes both work.
STYLE = """
.rl{border-left:4px solid #d55e00;background:#d55e0010;padding:.5em .9em;margin:.5em 0;
 line-height:1.45;overflow-wrap:anywhere}
.rl.rl-passed{border-color:#009e73;background:#009e7312}
.rl.rl-answered,.rl.rl-unattempted,.rl.rl-grader_fault{border-color:#888;background:#88888814}
.rl p,.rl ul{margin:.35em 0!important}
.rl ul{list-style:none!important;padding:0!important}
.rl pre{margin:.2em 0!important;padding:.4em .6em!important;background:#88888820!important;
 overflow-x:auto;white-space:pre;max-height:22em;font-size:.9em}
.rl .rl-points{float:right}
.rl .rl-hint{padding:.4em .6em;background:#e69f0030}
.rl .rl-pair{display:flex;flex-wrap:wrap;gap:0 1em}
.rl .rl-pair>div{flex:1 1 14em;min-width:0}
.rl .rl-held{opacity:.75}
"""


def _mark(good: bool) -> str:
    return "✓" if good else "✗"


def _only_answered(result: QuestionResult) -> bool:
    """A student's copy can check the form of a short answer, but must not seem to call it right."""
    return result.outcome is Outcome.PASSED and result.points is None


def verdict(result: QuestionResult) -> str:
    return "answered" if _only_answered(result) else _VERDICTS[result.outcome]


def _heading(name: str, result: QuestionResult) -> str:
    waiting = result.outcome in (Outcome.UNATTEMPTED, Outcome.GRADER_FAULT)
    return f"{'○' if waiting else _mark(result.outcome is Outcome.PASSED)} {name}"


def _points(result: QuestionResult) -> str:
    return "" if result.points is None else f"{result.points:g} / {result.max_points:g}"


def _mistake(result: QuestionResult) -> str:
    names = result.mistakes if result.mistake in result.mistakes else [result.mistake or "hint"]
    return ", and ".join(names).replace("_", " ").capitalize()


def question_text(name: str, result: QuestionResult, *, points: bool = True) -> str:
    score = f" ({_points(result)})" if points and _points(result) else ""
    lines = [result.message, *result.notes]
    if result.hint:
        lines.append(f"{_mistake(result)}: {result.hint}")
    if result.line:
        lines.append(f"Look at {result.line.where}: {result.line.code}")
    lines += [f"At {place.where}: {place.code}" for place in result.trace]
    lines += [f"{_mark(each.held)} {each.claim}" for each in result.properties]
    if example := result.example:
        lines += [f"Try it on {example.label}:", indent(example.call, "    ")]
        if example.expected:
            lines += ["Expected:", indent(example.expected, "    ")]
            lines += ["Yours:", indent(example.actual, "    ")]
        lines.append(example.difference)
    head = f"{_heading(name, result)}: {verdict(result)}{score}"
    return printable("\n".join([head, *(indent(line, "  ") for line in lines if line)]))


def question_html(name: str, result: QuestionResult, *, points: bool = True) -> str:
    """One block, for a page that has STYLE."""

    def tag(kind: str, text: str, css: str = "") -> str:
        opening = f'{kind} class="{css}"' if css else kind
        return f"<{opening}>{escape(printable(text))}</{kind}>" if text else ""

    score = tag("span", _points(result), "rl-points") if points else ""
    said = verdict(result).removesuffix(" yet" if points else "")  # a graded answer is over
    parts = [f"<p>{score}{tag('b', _heading(name, result))}: {said}</p>"]
    parts += [tag("p", text) for text in (result.message, *result.notes)]
    if result.hint:
        hint = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(printable(result.hint)))
        parts.append(f'<p class="rl-hint">{tag("b", _mistake(result) + ".")} {hint}</p>')
    if result.line:
        parts.append(tag("div", f"Look at {result.line.where}:") + tag("pre", result.line.code))
    parts += [tag("div", f"At {place.where}:") + tag("pre", place.code) for place in result.trace]
    if items := [
        tag("li", f"{_mark(each.held)} {each.claim}", "rl-held" if each.held else "")
        for each in result.properties
    ]:
        parts.append(f"<ul>{''.join(items)}</ul>")
    if example := result.example:
        parts.append(tag("div", f"Try it on {example.label}:") + tag("pre", example.call))
        if example.expected:
            parts.append(f'<div class="rl-pair"><div>Expected{tag("pre", example.expected)}</div>')
            parts.append(f"<div>Yours{tag('pre', example.actual)}</div></div>")
        parts.append(tag("p", example.difference))
    state = "answered" if _only_answered(result) else result.outcome
    return f'<div class="rl rl-{state}">{"".join(parts)}</div>'
