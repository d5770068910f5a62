"""A made-up sample: in `see`, everyone counts their own hat too."""

from collections.abc import Sequence


def see(line: Sequence[str]) -> tuple[str, ...]:
    return tuple("BR"[line[: person + 1].count("R") % 2] for person in range(len(line)))


def say(line: Sequence[str]) -> tuple[str, ...]:
    said = []
    flipped = False
    for colour in reversed(line):
        says_red = (colour == "R") != flipped
        said.append("R" if says_red else "B")
        if says_red:
            flipped = not flipped
    return tuple(reversed(said))
