import os
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from ridgeline.course.paths import Course
from ridgeline.release.bundle import bundle_files
from ridgeline.release.notebook import build_notebook
from support import CHECKOUT, exam_of


class Laptop:
    """A student's machine: a Python with the usual libraries, and without Ridgeline."""

    def __init__(self, home):
        self.home = home
        own = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "MPLBACKEND")}
        self.environment = own | {"OPENBLAS_NUM_THREADS": "1"}
        venv.create(home / "python", symlinks=True)
        (libraries,) = home.glob("python/lib/python*/site-packages")
        for each in Path(sysconfig.get_path("purelib")).iterdir():
            if "ridgeline" not in each.name and each.suffix != ".pth":
                (libraries / each.name).symlink_to(each)
        self.python = str(home / "python" / "bin" / "python")

    def run(self, folder, *arguments, python=None, **variables):
        return subprocess.run(
            [python or self.python, *map(str, arguments)],
            cwd=folder,
            env=self.environment | variables,
            capture_output=True,
            encoding="utf-8",
        )

    def client(self, folder, notebook, **options):
        manager = AsyncKernelManager(transport="ipc", ip=str(self.home / "kernel"))
        argv = [self.python, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        manager._kernel_spec = KernelSpec(argv=argv, language="python")
        resources = {"metadata": {"path": str(folder)}}
        return NotebookClient(notebook, km=manager, resources=resources, **options)

    def run_all(self, folder, *notebooks):
        """One kernel serves them all, to save importing the libraries again."""
        client = self.client(folder, notebooks[0])
        with client.setup_kernel(env=self.environment, cleanup_kc=True):
            for client.nb in notebooks:
                client.kc.execute("%reset -f", silent=True)
                for index, cell in enumerate(client.nb.cells):
                    client.execute_cell(cell, index)


@pytest.fixture(scope="session")
def laptop(tmp_path_factory):
    laptop = Laptop(tmp_path_factory.mktemp("laptop"))
    assert "No module named 'ridgeline'" in laptop.run(laptop.home, "-c", "import ridgeline").stderr
    return laptop


@pytest.fixture(scope="session")
def problem_set():
    return Course(CHECKOUT).problem_set("least_squares")


@pytest.fixture(scope="session")
def exam():
    return exam_of("least_squares")


@pytest.fixture(scope="session")
def files(problem_set, exam):
    return bundle_files(problem_set, exam)


@pytest.fixture(scope="session")
def unzipped(tmp_path_factory, laptop, files):
    folder = tmp_path_factory.mktemp("bundle")
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    laptop.run(folder, "-m", "compileall", "-q", "checker")
    return folder


@pytest.fixture
def folder(tmp_path, unzipped):
    """A student's own copy of the least-squares release."""
    return shutil.copytree(unzipped, tmp_path / "Sample Öne's work" / "least_squares")


@pytest.fixture
def blank(files):
    return nbformat.v4.reads(files["least_squares.ipynb"].decode())


@pytest.fixture
def complete(problem_set, exam):
    return build_notebook(problem_set, exam, solved=True)
