"""The file format of a frozen exam: a line of text, then compressed JSON and raw arrays."""

import json
import math
import zlib
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

import numpy as np

from ...common.errors import UserError
from ..worker.values import Outputs
from .model import Case, CaseKind, Cases, Exam, FunctionQuestion, Property, ShortAnswer, Written

FORMAT = 1
_MAGIC = "ridgeline-cases"
_CLASSES = {
    c.__name__: c
    for c in (Case, Cases, Exam, FunctionQuestion, Outputs, Property, ShortAnswer, Written)
} | {"Function": FunctionQuestion, "Reading": ShortAnswer}


def first_line(stamp: str) -> bytes:
    return f"{_MAGIC} {FORMAT} {stamp}\n".encode()


def dump_exam(exam: Exam, stamp: str = "-") -> bytes:
    """`stamp` says what the exam was made from, and can be read without unpacking the rest."""
    raw = bytearray()

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray | bytes):
            array = np.frombuffer(value, np.uint8) if isinstance(value, bytes) else value
            start = len(raw)
            raw.extend(array.tobytes() + bytes(-array.nbytes % 8))
            return {type(value).__name__: [array.dtype.str, start, array.shape]}
        if is_dataclass(value):
            return {type(value).__name__: [encode(getattr(value, f.name)) for f in fields(value)]}
        if isinstance(value, Enum):
            return {"Kind": [value.value]}
        if isinstance(value, dict):
            return {"dict": [[key, encode(item)] for key, item in value.items()]}
        if isinstance(value, tuple):
            return {"tuple": [encode(item) for item in value]}
        return [encode(item) for item in value] if isinstance(value, list) else value

    tree = json.dumps(encode(exam), separators=(",", ":")).encode()
    return first_line(stamp) + zlib.compress(tree + b"\0" + raw)


def load_exam(data: bytes, name: str = "The file of cases") -> Exam:
    line, _, packed = data.partition(b"\n")
    if not line.startswith(f"{_MAGIC} {FORMAT} ".encode()):
        raise UserError(f"{name} is damaged, or was made by a newer Ridgeline. Get a fresh copy.")
    try:
        tree, _, raw = zlib.decompress(packed).partition(b"\0")
    except zlib.error as error:
        raise UserError(f"{name} is damaged. Get a fresh copy.") from error

    def decode(tagged: dict[str, Any]) -> Any:
        ((tag, items),) = tagged.items()
        if tag in ("ndarray", "bytes"):
            dtype, start, shape = items
            array = np.frombuffer(raw, dtype, math.prod(shape), start).reshape(shape)
            return array if tag == "ndarray" else array.tobytes()
        if tag in ("dict", "tuple"):
            return dict(items) if tag == "dict" else tuple(items)
        return CaseKind(*items) if tag == "Kind" else _CLASSES[tag](*items)

    exam: Exam = json.loads(tree, object_hook=decode)
    return exam
