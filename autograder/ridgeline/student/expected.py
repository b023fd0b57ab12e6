"""Shows the picture that an experiment will draw once the student's functions pass."""

from pathlib import Path

from .bundle import PICTURES, SKIPPED

LABEL = "Expected picture, made with the course's solution. Yours will take its place."
_SKIPPED_LABEL = "This experiment needs a question that is not set, so here is what it shows."


def show_pictures(folder: Path, cell_id: str) -> None:
    from IPython.display import Image, Markdown, display

    label = _SKIPPED_LABEL if cell_id.startswith(SKIPPED) else LABEL
    for path in sorted((folder / PICTURES).glob(f"{cell_id}-*")):
        display(Markdown(f"*{label}*"))
        if path.suffix == ".png":
            display(Image(path.read_bytes(), alt="The expected picture"))
        else:
            display({"text/plain": path.read_text(encoding="utf-8")}, raw=True)
