"""Which answer groups are out with which marker."""

from ridgeline.gradebook.store import Gradebook


def handed_out(book: Gradebook, set_name: str) -> dict[tuple[str, str], str]:
    """The marker, by question and answer group. It is empty for one that was taken back."""
    query = "SELECT question, pile, marker FROM marking_shares WHERE set_name = ?"
    return {row[:2]: row[2] for row in book.db.execute(query, (set_name,))}


def hand_out(book: Gradebook, set_name: str, question: str, group: str, marker: str) -> None:
    row = {"set_name": set_name, "question": question, "pile": group, "marker": marker}
    book.insert("marking_shares", "REPLACE", **row)
