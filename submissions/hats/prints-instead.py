"""A made-up sample: prints the answers and returns nothing."""

from collections.abc import Sequence


def see(line: Sequence[str]) -> None:
    in_mind = []
    reds = 0
    for hat in line:
        in_mind.append("R" if reds % 2 == 1 else "B")
        if hat == "R":
            reds += 1
    print(tuple(in_mind))


def say(line: Sequence[str]) -> None:
    said = []
    flipped = False
    for colour in reversed(line):
        says_red = (colour == "R") != flipped
        said.append("R" if says_red else "B")
        if says_red:
            flipped = not flipped
    print(tuple(reversed(said)))
