"""Copies parts of the engine, for a bundle or a host that does not install it."""

from pathlib import Path

ENGINE = Path(__file__).resolve().parents[1]


def engine_files(*parts: str) -> dict[str, bytes]:
    """The source of these packages and modules, by path, with the packages that hold them."""
    paths: set[Path] = set()
    for part in parts:
        paths.update((ENGINE / part).rglob("*.py") if (ENGINE / part).is_dir() else [ENGINE / part])
        paths.update(ENGINE / parent / "__init__.py" for parent in Path(part).parents)
    return {
        path.relative_to(ENGINE).as_posix(): path.read_text(encoding="utf-8").encode()
        for path in sorted(paths)
    }
