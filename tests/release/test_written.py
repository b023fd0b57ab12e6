import base64
import json

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbconvert import PythonExporter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from ridgeline.checker.notebook.read import read_notebook
from ridgeline.checker.notebook.written import MOST_CHARACTERS, PLACEHOLDER, find_written

NAME, OTHER = "what_residuals_show", "why_disp_fades"
WORDS = "They bend, so $x^2$ helps."
PNG = b"\x89PNG\r\n\x1a\n sample"
ENCODED = base64.b64encode(PNG).decode()


def at(notebook, role="answer"):
    tag = {"role": role, "question": NAME}
    return next(i for i, cell in enumerate(notebook.cells) if cell.metadata.ridgeline == tag)


def read(notebook, exam):
    return find_written(read_notebook("hw.ipynb", json.dumps(notebook).encode()), exam)


def typed(cells, i):
    cells[i].source = cells[i].source.replace(f"*{PLACEHOLDER}*", WORDS)


def below_the_placeholder(cells, i):
    cells[i].source += f"\n\n{WORDS}"


def retyped(cells, i):
    cells[i] = new_markdown_cell(WORDS)


def in_a_new_cell(cells, i):
    cells.insert(i + 1, new_markdown_cell(WORDS))


def split(cells, i):
    cells[i : i + 1] = [new_markdown_cell(part) for part in ("They bend,", "so $x^2$ helps.")]


def made_code(cells, i):
    typed(cells, i)
    cells[i] = new_code_cell(cells[i].source)


def as_a_comment(cells, i):
    cells[i] = new_code_cell(f"# {WORDS}")


def as_a_string(cells, i):
    cells[i] = new_code_cell(f'"""\n{WORDS}\n"""')


def in_the_prompt(cells, i):
    cells[i - 1].source += f" {WORDS}"


def above_the_end_mark(cells, i):
    cells[i + 1].source = f"{WORDS}\n{cells[i + 1].source}"


def duplicated(cells, i):
    typed(cells, i)
    cells[i:i] = cells[i - 1 : i + 1]


def prompt_deleted(cells, i):
    typed(cells, i)
    del cells[i - 1]


def end_mark_deleted(cells, i):
    retyped(cells, i)
    cells[i + 1].source = cells[i + 1].source.partition("-->")[2]


def moved_to_the_end(cells, i):
    typed(cells, i)
    cells.append(cells.pop(i))


def only_the_name(cells, i):
    cells[i - 1 : i + 1] = [new_markdown_cell(f"**{NAME}:** {WORDS}")]


@pytest.mark.parametrize("metadata", [True, False])
@pytest.mark.parametrize(
    "edit",
    [
        *(typed, below_the_placeholder, retyped, in_a_new_cell, split, made_code, as_a_comment),
        *(as_a_string, in_the_prompt, above_the_end_mark, duplicated, prompt_deleted),
        *(end_mark_deleted, moved_to_the_end, only_the_name),
    ],
)
def test_an_answer_is_found_however_it_was_typed(edit, metadata, blank, exam):
    edit(blank.cells, at(blank))
    for cell in () if metadata else blank.cells:
        cell.metadata = {}
    answers = read(blank, exam)
    assert answers[NAME].text.split() == WORDS.split()
    assert not answers[NAME].blank and answers[OTHER].blank


def test_an_answer_may_have_headings_code_and_pictures(blank, exam):
    i = at(blank)
    plot = new_output("display_data", {"image/png": ENCODED, "image/svg+xml": "<svg/>"})
    blank.cells[i].source = "## My view\n![](attachment:a.png)"
    blank.cells[i].attachments = {"a.png": {"image/png": ENCODED}}
    blank.cells[i + 1 : i + 1] = [
        new_code_cell("plt.plot(mpg)", outputs=[plot]),
        new_markdown_cell(f"![](data:image/png;base64,{ENCODED})"),
    ]
    answer = read(blank, exam)[NAME]
    assert "## My view" in answer.text and "python\nplt.plot(mpg)" in answer.text
    assert [image.name for image in answer.images] == ["a.png", "", "pasted-3"]
    assert {image.data for image in answer.images} == {PNG}
    assert "attachment:pasted-3" in answer.text


def test_the_plot_above_is_shown_but_is_no_answer(blank, exam):
    before = read(blank, exam)[NAME]
    plot = new_output("display_data", {"image/png": ENCODED})
    above = [cell for cell in blank.cells[: at(blank, "prompt")] if cell.cell_type == "code"]
    above[-1].outputs = [plot]
    answer = read(blank, exam)[NAME]
    assert [image.data for image in answer.images] == [PNG]
    assert answer.blank and answer.digest == before.digest


def test_the_digest_follows_the_words_to_their_end(blank, exam):
    def digest(text):
        blank.cells[at(blank)].source = text
        return read(blank, exam)[NAME].digest

    assert digest("a  b\n") == digest("a b") != digest("a c")
    assert digest("a" * MOST_CHARACTERS + "b") != digest("a" * MOST_CHARACTERS + "c")


def test_a_lost_answer_is_not_called_blank(blank, exam):
    i = at(blank)
    blank.cells[i - 1 : i + 1] = [new_markdown_cell(WORDS)]
    answer = read(blank, exam)[NAME]
    assert not answer.found and not answer.blank
    blank.cells[i - 1].source = "Other words."
    assert read(blank, exam)[NAME].digest != answer.digest


def colab_export(notebook):
    return "\n\n".join(
        cell.source if cell.cell_type == "code" else f'"""{cell.source}\n"""'
        for cell in notebook.cells
    )


def jupyter_export(notebook):
    return PythonExporter().from_notebook_node(nbformat.from_dict(notebook))[0]


@pytest.mark.parametrize("export", [colab_export, jupyter_export, None])
def test_answers_are_found_in_scripts(export, blank, files, exam):
    typed(blank.cells, at(blank))
    script = export(blank) if export else files["least_squares.py"].decode()
    script = (
        script if export else script.replace(f"{NAME}`:\n\n{PLACEHOLDER}", f"{NAME}`:\n\n{WORDS}")
    )
    answers = find_written(read_notebook("hw.py", script.encode()), exam)
    assert answers[NAME].text == WORDS and answers[OTHER].blank


KEYS = ["ridgeline", "role", "question", "data", "text", "image/png", "output_type"]
JUNK = st.recursive(
    st.none() | st.integers() | st.sampled_from([NAME, "answer", "stream", "é=", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)


@given(metadata=JUNK, outputs=JUNK, attachments=JUNK, kind=st.sampled_from(["code", "markdown"]))
def test_nothing_in_a_cell_is_trusted(exam, metadata, outputs, attachments, kind):
    cell = {"cell_type": kind, "source": f"Your answer to {NAME}: yes \ud800"}
    cell |= {"metadata": metadata, "outputs": outputs, "attachments": attachments}
    assert read({"cells": [cell]}, exam)[NAME].text.startswith("yes")
