"""`python check.py --update ZIP`: moves a folder to a new release, keeping the student's work."""

import json
import zipfile
import zlib
from pathlib import Path, PurePosixPath, PureWindowsPath

from ..checker.notebook.read import read_notebook, script_text
from ..common.errors import UserError
from ..common.files import file_digest, unused_path, write_whole
from ..common.text import in_words
from .bundle import MANIFEST, Manifest, UnpackedBundle
from .merge import changed_questions, merge_cells, merge_script
from .saved_work import answered, started_files

MOST_BYTES = 256 * 2**20


def update(folder: UnpackedBundle, source: Path) -> list[str]:
    """Nothing is written until all is merged and backed up. Gives the lines to tell the student."""
    old = folder.manifest
    new, files = _read_release(source)
    if new.name != old.name:
        raise UserError(f"{source} is the set {new.name}, but this folder holds {old.name}.")
    if new.release <= old.release:
        return [
            f"Nothing to do: you have release {old.release}, and that is release {new.release}."
        ]

    standard = [folder.path / f"{old.name}{suffix}" for suffix in (".ipynb", ".py")]
    started = started_files(folder)
    for path in standard:
        if not path.is_file() and started:  # it was renamed or removed on purpose
            del files[path.name]
    merged = []
    for path in dict.fromkeys([*standard, *started]):
        if path.is_file() and (path in standard or path.suffix.lower() == ".ipynb"):
            if file_digest(path.read_bytes()) != old.files.get(path.name):
                files[path.name] = _merged(path, folder, new)
                merged.append(path.name)

    present = {
        name: (folder.path / name).read_bytes()
        for name in [*files, *old.files]
        if (folder.path / name).is_file()
    }
    own = {name: data for name, data in present.items() if file_digest(data) != old.files.get(name)}
    own.pop(MANIFEST)
    backup = _back_up(folder.path, old.release, own)
    for name in present.keys() - files.keys() - own.keys():
        (folder.path / name).unlink()
    for name in sorted(files, key=lambda name: name == MANIFEST):  # last, so that a retry works
        if present.get(name) != files[name]:
            write_whole(folder.path / name, files[name])

    added = [name for name in new.contracts if name not in old.contracts]
    dropped = [name for name in old.contracts if name not in new.contracts]
    replaced = [name for name in own if name in files and name not in merged]
    news = {
        "Your answers and your own cells are kept in": merged,
        "Reworded, so read again": changed_questions(old, new),
        "New questions": added,
        "No longer graded": dropped,
        "You had changed these, and they are replaced": replaced,
        "Your files as they were, with .bak added to each name, are in": [str(backup)] * bool(own),
    }
    return [
        f"Moved from release {old.release} to release {new.release}.",
        *(f"{title}: {in_words(names)}" for title, names in news.items() if names),
        "If the notebook is open, close it without saving, open it again and restart its kernel.",
    ]


def _merged(path: Path, folder: UnpackedBundle, new: Manifest) -> bytes:
    data = path.read_bytes()
    mine = read_notebook(path.name, data)
    if path.suffix == ".py":
        return merge_script(script_text(data), folder.manifest, new).encode()
    tag = {"format": new.format, "set": new.name, "release": new.release}
    if mine.metadata.get("ridgeline") == tag:
        return data
    saved = {
        "cells": merge_cells(mine, answered(mine, folder.exam), folder.manifest, new),
        "metadata": mine.metadata | {"ridgeline": tag},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(saved, indent=1).encode() + b"\n"


def _read_release(source: Path) -> tuple[Manifest, dict[str, bytes]]:
    """From a zip, or from a folder, since some browsers unzip what they download."""
    if not source.exists():
        raise UserError(f"There is no {source}. Give --update the zip that you downloaded.")
    not_a_release = f"{source} is not a whole release of a set. Download its zip again."
    try:
        if source.is_dir():
            return _read_files(source, source)
        with zipfile.ZipFile(source) as archive:
            if sum(each.file_size for each in archive.infolist()) > MOST_BYTES:
                raise UserError(not_a_release)
            return _read_files(zipfile.Path(archive), source)
    except (zipfile.BadZipFile, zlib.error, FileNotFoundError, LookupError) as error:
        raise UserError(not_a_release) from error


def _read_files(top: Path | zipfile.Path, source: Path) -> tuple[Manifest, dict[str, bytes]]:
    folders = [top, *(each for each in top.iterdir() if each.is_dir())]
    inner = next((each for each in folders if (each / MANIFEST).exists()), None)
    if inner is None:
        raise FileNotFoundError(MANIFEST)
    files = {MANIFEST: (inner / MANIFEST).read_bytes()}
    manifest = Manifest.parse(files[MANIFEST], source)
    for name, digest in manifest.files.items():
        if PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts:
            raise LookupError(name)
        files[name] = inner.joinpath(*PurePosixPath(name).parts).read_bytes()
        if file_digest(files[name]) != digest:
            raise UserError(f"{name} in {source} has been changed. Give --update the zip itself.")
    return manifest, files


def _back_up(folder: Path, release: int, files: dict[str, bytes]) -> Path:
    backup = unused_path(folder / "backup" / f"release-{release}")
    for name, data in files.items():
        write_whole(backup / f"{name}.bak", data)  # so that nobody hands it in
    return backup
