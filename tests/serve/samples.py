"""A small Canvas class, with a doubt, a wrong answer, a damaged file and markup in a name."""

import io
import zipfile

from exports.platforms import SET, WRONG, Canvas, HandIn, Person, work

MARKUP = "<img src=x onerror=ran=1>"
ONE, TWO, MARKED_UP = (
    Person(1, "Sample", "One"),
    Person(2, "Sample", "Two"),
    Person(3, "Sample", "Three"),
)
DAMAGED, ABSENT = Person(4, "Sample", "Damaged"), Person(5, MARKUP, "Absent")
KEYS = {each: f"{each.last.lower()}sample_{4000 + each.number}" for each in (ONE, TWO, MARKED_UP)}
SHEET = Canvas().sheet([ONE, TWO, MARKED_UP, DAMAGED, ABSENT], grades={ONE: "3.00"})
PAGE = f"sets/{SET}/"


def download(hand_ins, more=()):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in [
            *(p for each in hand_ins for p in Canvas().files(each).items()),
            *more,
        ]:
            archive.writestr(name, content)
    return data.getvalue()


def class_download():
    """TWO's first file is wrong, and a copy beside it is right."""
    copy = f"{Canvas().prefix(HandIn(TWO, b''))}hw1-Copy1.ipynb", work("Second.")
    hand_ins = [
        HandIn(ONE, work("First.\n\nName: S. One")),
        HandIn(TWO, work("Second.", r_squared=f"{WRONG}  # {MARKUP}")),
        HandIn(MARKED_UP, work(f"Third. {MARKUP}", r_squared=f"{WRONG}  # {MARKUP}")),
        HandIn(DAMAGED, b"{"),
    ]
    return download(hand_ins, [copy])
