import io
import itertools
import zipfile

import pytest

from ridgeline.intake.download import Context, read_download


def _zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture(scope="session")
def zipped():
    return _zipped


@pytest.fixture(scope="session")
def lay_out(tmp_path_factory):
    """Write files, by path or as a list of paths, as a folder or a zip. "x/" is a folder."""
    base, numbers = tmp_path_factory.mktemp("downloads"), itertools.count()

    def write(files, form="folder", name="given"):
        files = files if isinstance(files, dict) else {path: path.encode() for path in files}
        root = base / str(next(numbers)) / name
        root.mkdir(parents=True)
        if form == "zip":
            root.with_suffix(".zip").write_bytes(_zipped(files))
            return root.with_suffix(".zip")
        for path, content in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).mkdir(exist_ok=True) if path.endswith("/") else (root / path).write_bytes(
                content
            )
        return root

    return write


@pytest.fixture(scope="session")
def take(lay_out):
    """Each student's attempt by label, and the whole download."""

    def read(files, form="folder", name="given", **context):
        path = lay_out(files, form, name) if isinstance(files, dict | list) else files
        download = read_download(path, Context("least_squares", **context))
        return {each.label: each for each in download.attempts}, download

    return read
