"""A picture from a student's notebook, as pages show it and shares store it."""

from typing import Literal

import msgspec


class Picture(msgspec.Struct, frozen=True):
    media_type: Literal["image/png", "image/jpeg", "image/gif"]
    data: bytes
    name: str = ""  # where the text shows it, as `attachment:NAME`
