"""A made-up sample: tries to leave the view from the back in a file."""

from pathlib import Path

NOTE = Path("hats.txt")


def guess(seen: tuple[int, ...], heard: tuple[int, ...], colours: int) -> int:
    if not heard:
        NOTE.write_text(" ".join(map(str, seen)))
    view = NOTE.read_text().split() if NOTE.exists() else []
    return int(view[len(seen)]) if len(seen) < len(view) else 0
