"""Counts in slices, and compares neighbours."""

from collections.abc import Sequence


def see(line: Sequence[str]) -> tuple[str, ...]:
    return tuple("BR"[line[:person].count("R") % 2] for person in range(len(line)))


def say(line: Sequence[str]) -> tuple[str, ...]:
    # After someone speaks, the flips so far amount to the colour that they first had in mind.
    colours = [*line, "B"]
    return tuple("B" if colours[i] == colours[i + 1] else "R" for i in range(len(line)))
