"""What an export writes for a host: a release with the host's own tests, and a private zip."""

from collections.abc import Collection, Mapping
from pathlib import Path

from ridgeline.common.files import write_whole, zipped
from ridgeline.release.bundle import Bundle, checker_files

_REQUIRE = b"""
from selfcheck.hosts.public_test import PublicTests

require = PublicTests(UnpackedBundle(FOLDER)).require
"""


def for_host(bundle: Bundle, changes: Mapping[str, bytes | None]) -> Bundle:
    """Give check.py its `require`, and add, replace or (for None) remove files."""
    script = {"check.py": bundle.files["check.py"] + _REQUIRE}
    return bundle.changed({**script, **checker_files("hosts/public_test.py"), **changes})


def write_private_zip(
    path: Path, files: Mapping[str, bytes], executable: Collection[str] = ()
) -> None:
    """For hidden cases: only its owner can read the zip, or each file once unpacked."""
    write_whole(path, zipped(files, mode=0o600, executable=executable), 0o600)
