"""What a lesson needs beside its notebook: the images that it shows, and libraries."""

import sys
from importlib.metadata import packages_distributions
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from nbformat import NotebookNode

from ridgeline.checker.exam.model import Exam
from ridgeline.common.errors import UserError
from ridgeline.common.text import clipped, in_words
from ridgeline.course.paths import ProblemSet
from ridgeline.release import student_text
from ridgeline.release.lesson_code import needed_modules

_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
# These come with what every bundle requires.
_PROVIDED = set("check numpy pandas matplotlib mpl_toolkits cycler IPython ipywidgets".split())


def lesson_images(notebook: NotebookNode, problem_set: ProblemSet, exam: Exam) -> dict[str, bytes]:
    """By path beside the notebook. An image on the web stays there."""
    images = {}
    for cell in notebook.cells:
        for address in _image_addresses(cell.source) if cell.cell_type == "markdown" else ():
            path = image_path(address)
            file = problem_set.assignment / path
            inside = not path.is_absolute() and ".." not in path.parts
            if str(path) in exam.files:
                images[str(path)] = exam.files[str(path)]
            elif inside and path.suffix.lower() in _IMAGES and file.is_file():
                data = file.read_bytes()
                images[str(path)] = data.replace(b"\r\n", b"\n") if path.suffix == ".svg" else data
            else:
                raise UserError(
                    f"{problem_set.lesson} shows the image {unquote(address)}, which students "
                    f"would not get. Keep it in {problem_set.assignment} as a "
                    f"{in_words(_IMAGES, 'or')} file, and give its path from there, in this "
                    f"cell:\n{clipped(cell.source)}"
                )
    return images


def image_path(address: str) -> PurePosixPath:
    return PurePosixPath(unquote(urlsplit(address).path))


def _image_addresses(text: str) -> list[str]:
    page = BeautifulSoup(MarkdownIt().render(text), "html.parser")
    addresses = (str(image["src"]) for image in page.select("img[src]"))
    return [each for each in addresses if urlsplit(each).scheme not in ("http", "https", "data")]


def requirements(notebook: NotebookNode, problem_set: ProblemSet, exam: Exam) -> str:
    helpers = {path[:-3]: data for path, data in exam.files.items() if path.endswith(".py")}
    sources = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    sources += [data.decode("utf-8-sig") for data in helpers.values()]
    sources += [
        each.solution.read_text("utf-8-sig") for each in (problem_set, *problem_set.lenders)
    ]
    modules = {name for source in sources for name in needed_modules(source)}
    modules -= {*_PROVIDED, *helpers, *sys.stdlib_module_names}
    packages = packages_distributions() if modules else {}  # it is slow
    names = {name for module in modules for name in packages.get(module, [module])}
    return student_text.REQUIREMENTS + "".join(f"{name}\n" for name in sorted(names, key=str.lower))
