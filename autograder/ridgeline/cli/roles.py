"""Lists the commands in `--help` by who uses them."""

from typing import Any

from typer.core import TyperGroup

ROLES = {
    "To try it": "demo",
    "For the instructor": "init guide release status report",
    "For a set's author": "new freeze audit",
    "For the TA": "serve grade review export feedback show roster link group undo",
    "For markers": "mark share-marking merge-marking import-marks",
    "For the head TA": "extend excuse days-late override request regrade similar",
    "For whoever keeps the course": "backup new-term upgrade",
}


class ByRole(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        roles = {title: names.split() for title, names in ROLES.items()}
        placed = {name for names in roles.values() for name in names}
        roles["Other commands"] = [name for name in self.commands if name not in placed]
        width = max(map(len, self.commands))
        for title, names in roles.items():
            rows = [
                (name.ljust(width), command.get_short_help_str(formatter.width - 6 - width))
                for name in names
                if (command := self.commands.get(name)) and not command.hidden
            ]
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)
