"""Text for the terminal."""


def printable(text: str) -> str:
    """Names and messages may quote a file's cells, which must not steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)
