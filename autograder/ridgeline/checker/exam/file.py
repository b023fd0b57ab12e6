"""The file format of a frozen exam: a line of text, then compressed JSON and raw arrays.

Fields are stored by name, so one that is added with a default needs no new format.
"""

import json
import math
import re
import zlib
from enum import Enum
from typing import Any

import numpy as np

from ...common.errors import UserError
from ..worker.encoding import Encoded
from ..worker.values import Outputs
from .model import (
    Case,
    CaseKind,
    Cases,
    Exam,
    FunctionQuestion,
    OwnNumbers,
    Property,
    ShortAnswer,
    Written,
)
from .tested import Test, TestedQuestion, TestRound
from .variants import Variants

FORMAT = 2
MAGIC = b"ridgeline-cases "
# Each stored tag, its class, and the order of its fields in format 1, which did not name them.
_STORED: dict[str, tuple[Any, str]] = {
    "Case": (Case, "kind label arguments"),
    "Cases": (Cases, "cases expected allowance mistakes properties"),
    "Outputs": (Outputs, "forms numbers"),
    "Encoded": (Encoded, ""),
    "Test": (Test, ""),
    "TestRound": (TestRound, ""),
    "TestedQuestion": (TestedQuestion, ""),
    "Variants": (Variants, ""),
    "OwnNumbers": (OwnNumbers, ""),
    "Property": (Property, "name claim trials"),
    "Reading": (ShortAnswer, "name points prompt options answer within"),
    "Written": (Written, "name points prompt rubric model_answer"),
    "Function": (
        FunctionQuestion,
        "name points stub parameters returns either_sign helpers seconds hints public hidden "
        "source",
    ),
    "Exam": (
        Exam,
        "name title digest functions short_answers written property_source barred "
        "changed_argument_credit edge_credit other_sets files",
    ),
}
_TAGS = {kind: tag for tag, (kind, _) in _STORED.items()}
# Left out when empty, so that a set that does without them has the digest that it always had.
_OPTIONAL = {"tested", "barred_in", "skipped", "form_only"}
_AS_THEY_ARE = {str, int, float}


class Damaged(UserError):
    """A file of cases that no release can read."""


def dump_exam(exam: Exam, stamp: bytes = b"-") -> bytes:
    """`stamp` says what the exam was made from, and can be read without unpacking the rest."""
    return b"%s%d %s\n" % (MAGIC, FORMAT, stamp) + zlib.compress(encoded(exam))


def encoded(exam: object) -> bytes:
    """An exam or its parts, to take a digest of, since zlib's output depends on its build."""
    raw = bytearray()

    def encode(value: Any) -> Any:
        if type(value) in _AS_THEY_ARE:
            return value
        if isinstance(value, np.ndarray | bytes):
            array = np.frombuffer(value, np.uint8) if isinstance(value, bytes) else value
            start = len(raw)
            raw.extend(array.tobytes() + bytes(-array.nbytes % 8))
            return {type(value).__name__: [array.dtype.str, start, array.shape]}
        if type(value) in _TAGS:
            names = value.__dataclass_fields__
            stored = [name for name in names if name not in _OPTIONAL or getattr(value, name)]
            named = {name: encode(getattr(value, name)) for name in stored}
            return {"class": _TAGS[type(value)], **named}
        if isinstance(value, Enum):
            return {"Kind": [value.value]}
        if isinstance(value, dict):
            return {"dict": [[key, encode(item)] for key, item in value.items()]}
        if isinstance(value, tuple):
            return {"tuple": [encode(item) for item in value]}
        return [encode(item) for item in value] if isinstance(value, list) else value

    return json.dumps(encode(exam), separators=(",", ":")).encode() + b"\0" + raw


def load_exam(data: bytes, name: str = "The file of cases") -> Exam:
    header = re.match(MAGIC + rb"(\d{1,9}) ", data)
    if header and int(header[1]) > FORMAT:
        raise UserError(f"{name} was made by a newer Ridgeline. Upgrade Ridgeline.")

    def decode(stored: dict[str, Any]) -> Any:
        if "class" in stored:
            kind = _STORED[stored["class"]][0]
            return kind(**{key: stored[key] for key in stored.keys() & kind.__dataclass_fields__})
        ((tag, items),) = stored.items()
        if tag in ("ndarray", "bytes"):
            dtype, start, shape = items
            array = np.frombuffer(raw, dtype, math.prod(shape), start).reshape(shape)
            return array if tag == "ndarray" else array.tobytes()
        if tag in _STORED:
            return decode(dict(zip(_STORED[tag][1].split(), items), **{"class": tag}))
        return CaseKind(*items) if tag == "Kind" else {"dict": dict, "tuple": tuple}[tag](items)

    try:
        tree, _, raw = zlib.decompress(data.partition(b"\n")[2] if header else b"").partition(b"\0")
        exam: Exam = json.loads(tree, object_hook=decode)
    except (zlib.error, ValueError, TypeError, LookupError) as error:
        raise Damaged(f"{name} is damaged. Get a fresh copy.") from error
    return exam
