"""A small class, and ways to mark it without a browser."""

import copy
from functools import cache

from ridgeline.course.paths import Course
from ridgeline.gradebook.marking.log import RubricChoice, RubricItem
from ridgeline.release.notebook import build_notebook
from ridgeline.web.marking_api import ItemRequest, MarkRequest
from support import CHECKOUT, exam_of

SET = "least_squares"
FIRST, SECOND = "what_residuals_show", "why_disp_fades"  # worth 2 and 3, a point an item
PNG = (  # one pixel
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
    "+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
# Each address is on the page's own server, so a load that got through would go nowhere else.
MARKUP = r"""Markup <script>window.ran = 1</script> <img src="/raw.png" onerror="window.ran = 1">
![far](/linked.png) ![own](attachment:own.png) [go](javascript:window.ran=1)
$\text{<img src=/math.png onerror=window.ran=1>} \href{/href}{x}$"""

# Answers to FIRST. Everyone gives the model answer to SECOND.
CLASS = {
    "sample_01": r"A curve, so add $\beta_2 x^2$. Signed, sample_01.",
    "sample_02": "It looks random.",
    "sample_03": "It  looks\nrandom.",
    "sample_04": "",
    "sample_05": MARKUP,
    "sample_06": "Retyped: the middle is too high.",
    "sample_07": "Somewhere else: a bowl.",
}


@cache
def _solved():
    """With any other written question left blank."""
    notebook = build_notebook(Course(CHECKOUT).problem_set(SET), exam_of(SET), solved=True)
    for name in exam_of(SET).written.keys() - {FIRST, SECOND}:
        for cell in notebook.cells:
            cell.source = cell.source.replace(exam_of(SET).written[name].model_answer, "")
    return notebook


def handed_in(student, answer=None):
    text, notebook = CLASS[student] if answer is None else answer, copy.deepcopy(_solved())
    cells = notebook["cells"]
    prompt, own = (c for c in cells if c["metadata"]["ridgeline"].get("question") == FIRST)
    own["source"] = own["source"].replace(exam_of(SET).written[FIRST].model_answer, text)
    if student == "sample_05":
        own["attachments"] = {"own.png": {"image/png": PNG}}
        data = {"text/html": "<script>window.ran = 1</script>", "image/svg+xml": "<svg/>"}
        code = next(cell for cell in cells if cell["cell_type"] == "code")
        code["outputs"] = [{"output_type": "display_data", "data": data, "metadata": {}}]
    if student in ("sample_06", "sample_07"):
        own["source"] = text
        for cell in cells:
            cell["metadata"] = {}
    if student == "sample_07":
        prompt["source"] = "My name is in /home/sample_07/work."
        for cell in prompt, own:  # as prose, it would send their blank answer to a marker too
            cell.update(cell_type="code", source=f"# {cell['source']}")
    return notebook


def group_of(api, student, question=FIRST):
    groups = api.question(question)["groups"]
    return next((g for g in groups if student in " ".join(api.names(question, g["id"]))), None)


def give(api, student, *numbers, question=FIRST, settles=False, **more):
    """Tick items by their numbers on the page."""
    group, items = group_of(api, student, question), api.question(question)["items"]
    choice = RubricChoice(tuple(items[number - 1]["id"] for number in numbers), **more)
    request = MarkRequest(choice, group["heads" if settles else "seen"], settles)
    return api.mark(question, group["id"], request)["group"]


def edit(api, number, points, comment, removed=False, settles=False):
    """With no number, add an item."""
    item = api.question(FIRST)["items"][number - 1] if number else {"id": None, "seen": []}
    value = RubricItem(points, comment, removed)
    api.edit_item(FIRST, ItemRequest(item["id"], value, item["seen"], settles))


def points(office, student, question=FIRST):
    return office.grade_of(student).questions[question].points
