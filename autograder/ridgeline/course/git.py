"""Keeps students' records out of version control."""

import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ridgeline.course.paths import Course

IGNORED = """\
__pycache__/
.hypothesis/
/release/
# Students' records stay out of version control. Commands add the paths that they are given.
gradebook.sqlite*
*.marking
/*.csv
/*.html
/*.xls*
/*.zip
/graded*
/submissions*
"""


def keep_out_of_git(course: Course, *paths: Path) -> None:
    """List paths in the course's .gitignore, or in the private list of another repository.

    A `*` in a name stands for any text.
    """
    root = course.root.resolve()
    for path in (each.parent.resolve() / each.name for each in map(Path.absolute, paths)):
        repositories = (each for each in path.parents if (each / ".git").is_dir())
        top = root if root in path.parents else next(repositories, None)
        if top and not root.is_relative_to(path):
            listing = top / (".gitignore" if top == root else ".git/info/exclude")
            with suppress(OSError):  # nobody can commit in a folder that they cannot write in
                _add(listing, PurePosixPath("/", *path.relative_to(top).parts))


def _add(listing: Path, path: PurePosixPath) -> None:
    text = listing.read_text("utf-8", "surrogateescape") if listing.exists() else ""
    line = re.sub(r"([][?\\ ])", r"\\\1", str(path)).replace("\n", "?")
    patterns = [each for each in text.splitlines() if each.startswith("/")]
    covered = (each.match(pattern) for each in (path, *path.parents) for pattern in patterns)
    if line not in patterns and not any(covered):
        with listing.open("a", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
            file.write("\n" * (text[-1:] not in ("", "\n")) + f"{line}\n")
