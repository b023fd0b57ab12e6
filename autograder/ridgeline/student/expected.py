"""Shows the picture that an experiment will draw once the student's functions pass."""

from pathlib import Path

from .bundle import PICTURES

LABEL = "Expected picture, made with the course's solution. Yours will take its place."


def show_pictures(folder: Path, cell_id: str) -> None:
    from IPython.display import Image, Markdown, display

    for path in sorted((folder / PICTURES).glob(f"{cell_id}-*.png")):
        display(Markdown(f"*{LABEL}*"), Image(path.read_bytes(), alt="The expected picture"))
