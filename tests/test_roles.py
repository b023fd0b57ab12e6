import re

from typer.main import get_command
from typer.testing import CliRunner

from ridgeline.cli import commands


def test_help_lists_every_command_once_under_a_role():
    text = CliRunner().invoke(commands, ["--help"]).output
    listed = re.findall(r"^  ([a-z][a-z-]+)  ", text, re.MULTILINE)
    assert sorted(listed) == sorted(get_command(commands).commands)
    assert "For the TA:\n  serve " in text and "Other commands" not in text
