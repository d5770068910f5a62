"""Passes all six examples, but `say` assumes that the front thinks blue."""

from collections.abc import Sequence


def see(line: Sequence[str]) -> tuple[str, ...]:
    return tuple("BR"[line[:person].count("R") % 2] for person in range(len(line)))


def say(line: Sequence[str]) -> tuple[str, ...]:
    # The person in front sees no hats, and so thinks of blue.
    colours = ["B", *line[1:], "B"]
    return tuple("B" if colours[i] == colours[i + 1] else "R" for i in range(len(line)))
