"""What an export writes for a host: a release with the host's own tests, and a private zip."""

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from pathlib import Path

from ridgeline.common.files import file_digest, write_whole, zipped
from ridgeline.release.bundle import Bundle, checker_files
from ridgeline.student.bundle import MANIFEST, Manifest

_REQUIRE = b"""
from selfcheck.hosts.public_test import PublicTests

require = PublicTests(UnpackedBundle(FOLDER)).require
"""


def for_host(bundle: Bundle, changes: Mapping[str, bytes | None]) -> Bundle:
    """Give check.py its `require`, and add, replace or (for None) remove files."""
    wanted = {
        **bundle.files,
        "check.py": bundle.files["check.py"] + _REQUIRE,
        **checker_files("hosts/public_test.py"),
        MANIFEST: None,
        **changes,
    }
    files = {path: data for path, data in wanted.items() if data is not None}
    # The digests are how the next export tells its own files from someone's edits.
    digests = {path: file_digest(data) for path, data in files.items()}
    manifest = replace(Manifest.parse(bundle.files[MANIFEST], MANIFEST), files=digests)
    return Bundle(bundle.release, files | {MANIFEST: json.dumps(asdict(manifest)).encode()})


def write_private_zip(
    path: Path, files: Mapping[str, bytes], executable: Collection[str] = ()
) -> None:
    """For hidden cases: only its owner can read the zip, or each file once unpacked."""
    write_whole(path, zipped(files, mode=0o600, executable=executable))
    path.chmod(0o600)
