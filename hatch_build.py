"""Packs the starter course inside the wheel, where `ridgeline init` finds it."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COURSE = ("assignments", "datasets", "reference", "autograder/suites")
FOR_THE_DEMO = ("autograder/seed.txt", "autograder/cases/ridge.cases")


class StarterCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # reads the checkout, so a copy would only go stale
            return
        root = Path(self.root)
        for inside in FOR_THE_DEMO:
            build_data["force_include"][str(root / inside)] = f"ridgeline/starter/{inside}"
        for folder in COURSE:
            for path in (root / folder).rglob("*"):
                if path.is_file() and "__pycache__" not in path.parts:
                    inside = path.relative_to(root).as_posix()
                    build_data["force_include"][str(path)] = f"ridgeline/starter/{inside}"
