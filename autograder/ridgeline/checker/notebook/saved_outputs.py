"""What a cell has saved beside its text: pictures and printed output. It may be malformed."""

import base64
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from .read import Cell, as_table

MOST_IMAGES = 12
_SIGNATURES = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg", b"GIF8": "image/gif"}
_PASTED_IMAGE = re.compile(r"data:image/\w{1,8};base64,([A-Za-z0-9+/=]+)")


@dataclass(frozen=True)
class Image:
    media_type: str  # PNG, JPEG or GIF, going by the bytes; never SVG, which can hold script
    data: bytes
    name: str = ""  # where the text shows it, as `attachment:NAME`; empty for a cell's output
    in_answer: bool = True  # false for the plot above the question, which it may ask about


def printed_text(cell: Cell) -> str:
    shown = (
        _joined(output.get("text") or as_table(output.get("data")).get("text/plain"))
        for output in _outputs(cell)
        if output.get("output_type") in ("stream", "execute_result")
    )
    text = "".join(shown)[:2000].strip()
    return f"\n\n````\n{text}\n````" if text else ""


def take_pasted_images(text: str, images: list[Image]) -> str:
    """Colab keeps a pasted picture in the text itself."""

    def take(found: re.Match[str]) -> str:
        name = f"pasted-{len(images) + 1}"
        images.extend(_images({"image/png": found[1]}, name))
        return f"attachment:{name}"

    return _PASTED_IMAGE.sub(take, text)


def saved_plots(cell: Cell) -> list[Image]:
    return [image for each in _outputs(cell) for image in _images(each.get("data"))][:MOST_IMAGES]


def attachments(cell: Cell) -> list[Image]:
    attached = as_table(cell.raw.get("attachments")).items()
    return [image for name, each in attached for image in _images(each, name)][:MOST_IMAGES]


def _images(by_type: Any, name: str = "") -> list[Image]:
    saved = (as_table(by_type).get(declared) for declared in _SIGNATURES.values())
    decoded = (_decoded(_joined(each), name) for each in saved if each)
    return [image for image in decoded if image][:1]


@lru_cache(maxsize=32)  # most of a class has the very same plots
def _decoded(text: str, name: str) -> Image | None:
    try:
        data = base64.b64decode(text)
    except ValueError:
        return None
    kinds = (kind for signature, kind in _SIGNATURES.items() if data.startswith(signature))
    return next((Image(kind, data, name) for kind in kinds), None)


def _outputs(cell: Cell) -> list[dict[str, Any]]:
    outputs = cell.raw.get("outputs")
    return [as_table(each) for each in outputs[:100]] if isinstance(outputs, list) else []


def _joined(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    return "".join(part for part in parts if isinstance(part, str))
