"""Keeps a student's text harmless and short."""


def printable(text: str) -> str:
    """Spell out control characters and broken Unicode, so that a terminal shows them as text."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def clipped(text: str, limit: int = 300) -> str:
    return printable(text if len(text) <= limit else text[:limit] + "…")
