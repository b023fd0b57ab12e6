"""The versions that run a student's code here. A verdict can depend on them."""

import contextlib
import platform
from functools import cache
from importlib import metadata

import numpy as np


@cache
def installed_versions() -> dict[str, str]:
    versions = {"Python": platform.python_version(), "NumPy": np.__version__}
    with contextlib.suppress(metadata.PackageNotFoundError):
        versions["pandas"] = metadata.version("pandas")  # importing it would take far longer
    return versions
