"""What users stored with earlier releases.

version-1.zip was written by commit 14f9fe1, and must never be made again by later code. It holds:

    course/      an author's own set, its cases and release record, a gradebook of fourteen sample
                 students (marks, overrides, links, a group, late work) and a graded folder
    *.marking    a share that was handed out and marked, but not merged
    student/     the set's bundle, with a sample student's work in it
    term.csv, shown.json    what `export term` and `show` gave
"""

import shutil
from pathlib import Path

import pytest


@pytest.fixture
def version_1(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("version-1.zip"), tmp_path)
    return tmp_path
