"""A lesson's slider, dragged in a real JupyterLab, and its still picture without widgets."""

import os
import runpy
import secrets
import socket
import subprocess
import sys

import matplotlib.pyplot as plt
import nbformat
import pytest
from playwright.sync_api import expect

from marking.conftest import browser  # noqa: F401  (a fixture)
from ridgeline.course.paths import Course
from support import CHECKOUT, solution_cells

CURE = """
import pandas as pd, plots
sample, grid = pd.read_csv("data/curve_sample.csv"), pd.read_csv("data/curve_grid.csv")
X, y = sample.drop(columns="y").to_numpy(), sample["y"].to_numpy()
fits = {lam: ridge_closed_form(X, y, lam) for lam in (0.0001, 0.01, 100)}
plots.explore_cure(sample, grid, fits, start=0.01)
"""
WAIT = {"timeout": 90_000}


@pytest.fixture
def notebook_address(tmp_path):
    """A JupyterLab on loopback, with settings of its own, that asks nothing of the internet."""
    folder = tmp_path / "ridge"
    (folder / "data").mkdir(parents=True)
    for name, data in Course(CHECKOUT).problem_set("ridge").public_files().items():
        (folder / name).write_bytes(data)
    cell = nbformat.v4.new_code_cell("\n".join([*solution_cells("ridge").values(), CURE]))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), folder / "cure.ipynb")

    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    token = secrets.token_hex()
    options = f"""
        --no-browser --allow-root --ip=127.0.0.1 --port={port} --port-retries=0
        --expose-app-in-browser --LabApp.news_url=None --LabApp.extension_manager=readonly
        --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate
    """
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    own = {name: str(tmp_path / name) for name in homes} | {"JUPYTER_TOKEN": token}
    inherited = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    command = [sys.executable, "-m", "jupyterlab", *options.split()]
    with subprocess.Popen(
        command, cwd=folder, env=inherited | own, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            assert any("is running at" in line for line in server.stderr), "It did not start."
            yield f"http://127.0.0.1:{port}/lab/tree/cure.ipynb?token={token}"
        finally:
            server.terminate()
            server.communicate()


def test_dragging_a_slider_in_jupyterlab_redraws_the_picture(browser, notebook_address):  # noqa: F811
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.goto(notebook_address, **WAIT)
    expect(page.get_by_text("| Idle")).to_be_visible(**WAIT)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    page.evaluate("jupyterapp.commands.execute('notebook:hide-all-cell-code')")
    pictures, readout = page.locator(".jp-OutputArea img"), page.locator(".widget-readout")
    expect(readout).to_have_text("0.01", **WAIT)

    def pixels():
        return pictures.evaluate("""async picture => {
            await picture.decode();
            const canvas = document.createElement("canvas");
            canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
            return canvas.toDataURL();
        }""")

    before, address = pixels(), pictures.get_attribute("src")
    page.locator(".noUi-handle").drag_to(readout)
    expect(readout).to_have_text("100", **WAIT)
    expect(pictures).not_to_have_attribute("src", address, **WAIT)
    assert pixels() != before
    expect(pictures).to_have_count(1)

    saved = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells[0].outputs")
    assert [output["data"]["image/png"][:5] for output in saved] == ["iVBOR"]  # one still PNG
    page.close()


def test_without_ipywidgets_the_starting_picture_is_shown(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    monkeypatch.setitem(sys.modules, "ipykernel", sys)  # as in a notebook
    shown = []
    monkeypatch.setattr(plt, "show", lambda: shown.append(plt.gca().get_title()))
    sliders = runpy.run_path(str(CHECKOUT / "assignments" / "sliders.py"))
    sliders["explore"](
        lambda lam, method: plt.subplots()[1].set_title(f"{method} at {lam}"),
        lam=sliders["Slider"]("λ", [0.1, 1.0, 10.0], 0.99),
        method=sliders["Slider"]("method", ["ridge", "lasso"], "lasso"),
    )
    plt.close()
    assert shown == ["lasso at 1.0"]
    assert "ipywidgets" in capsys.readouterr().out
