"""A release, changed for a host whose students run its own tests."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

from ridgeline.release.bundle import PACKAGE, Bundle
from ridgeline.student.bundle import MANIFEST, Manifest, file_digest

_REQUIRE = b"""
from selfcheck.hosts.public_test import PublicTests

require = PublicTests(Folder(FOLDER)).require
"""


def for_host(bundle: Bundle, changes: Mapping[str, bytes | None]) -> Bundle:
    """Give check.py its `require`, and add, replace or (for None) remove files."""
    public_test = Path(__file__).with_name("public_test.py").read_text(encoding="utf-8")
    wanted = {
        **bundle.files,
        "check.py": bundle.files["check.py"] + _REQUIRE,
        f"{PACKAGE}/hosts/__init__.py": b"",
        f"{PACKAGE}/hosts/public_test.py": public_test.encode(),
        MANIFEST: None,
        **changes,
    }
    files = {path: data for path, data in wanted.items() if data is not None}
    # The digests are how the next export tells its own files from someone's edits.
    digests = {path: file_digest(data) for path, data in files.items()}
    manifest = replace(Manifest.parse(bundle.files[MANIFEST], MANIFEST), files=digests)
    return Bundle(bundle.release, files | {MANIFEST: json.dumps(asdict(manifest)).encode()})
