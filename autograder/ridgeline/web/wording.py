"""The workflows' sentences name commands and options. On a page, they name its buttons instead."""

import re

from flask import g

# What does each command's job.
_PLACES = {
    "days-late": "Days late on the student's page",
    "export": "the Export page",
    "grade": "the Grade page",
    "group": "Group on the student's page",
    "link": "Same person on the student's page",
    "mark": "the Mark page",
    "override": "Override on the student's page",
    "regrade": "Regrade on the Class page",
    "review": "the Review page",
    "roster": "the Students page",
    "show": "the student's page",
}
# Phrases that a place's name would not fit.
_PHRASES = {
    r"`ridgeline link` them": "join them",
    r"Mark them \(`ridgeline import-marks.*alone\.": (
        "Mark them, or tick Automatic marks only in the options."
    ),
    r", which takes a whole class as --sheet FILE": ", or from a sheet on the Students page",
    r"run `ridgeline days-late \w+ --sheet FILE`": "give it on the Students page",
    r"`export moodle` or `roster` reads it": "the Export page reads it",
    r" `ridgeline undo --redo` reverses this\.": "",
    r"`ridgeline override --group`": "Override for the whole group",
    r"`ridgeline regrade \w+ --never-lower --apply`": "a regrade that lowers no grade",
    r"until `ridgeline regrade \w+ --apply`": "until a regrade is applied",
    r"Give --column the title": "Under Column in the options, give the title",
    r'add --column ("[^"]*")': r"give \1 under Column in the options",
    r"or use --scale": "or scale the grades in the options",
    r"leave --scale out": "do not scale",
    r"or use --days": "or give a number of days",
    r" Give one with --reason\.": "",
    r"give it again with --clear": "separate them on the student's page",
    r"Record it first, with --ask": "Record it first",
    r"([Rr])un the (?:same )?command(?: again)?(?: to try these again)?": r"\1un it again",
    r"pass --no-sandbox": "start the server with --no-sandbox",
}
_COMMAND = re.compile(rf"(?P<verb>\b[Rr]un )?`ridgeline (?P<name>{'|'.join(_PLACES)})(?: [^`]*)?`")
_UPLOAD_FOLDER = r"/served/\w+/uploads/[\w-]+/"


def for_page(text: str) -> str:
    text = re.sub(re.escape(str(g.course.root)) + _UPLOAD_FOLDER, "", text.strip())
    return without_commands(text) if "`" in text or "--" in text or "command" in text else text


def without_commands(text: str) -> str:
    for phrase, instead in _PHRASES.items():
        text = re.sub(phrase, instead, text)
    return _COMMAND.sub(_place, text)


def _place(found: re.Match[str]) -> str:
    words = ("use " if found["verb"] else "") + _PLACES[found["name"]]
    before = found.string[: found.start()]
    return words[0].upper() + words[1:] if not before or before.endswith(". ") else words
