"""A made-up sample: the right letters, but in a list."""

from collections.abc import Sequence


def see(line: Sequence[str]) -> list[str]:
    in_mind = []
    reds = 0
    for hat in line:
        in_mind.append("R" if reds % 2 == 1 else "B")
        if hat == "R":
            reds += 1
    return in_mind


def say(line: Sequence[str]) -> list[str]:
    said = []
    flipped = False
    for colour in reversed(line):
        says_red = (colour == "R") != flipped
        said.append("R" if says_red else "B")
        if says_red:
            flipped = not flipped
    return said[::-1]
