def format_count(count: int, noun: str) -> str:
    """Return `count` and `noun` for a message: "1 line", "12 lines"."""
    return f"{count} {noun}{'s' * (count != 1)}"
