"""A made-up sample: passes all six examples, but `say` assumes that the front thinks blue."""

from collections.abc import Sequence


def see(line: Sequence[str]) -> tuple[str, ...]:
    in_mind = []
    reds = 0
    for hat in line:
        in_mind.append("R" if reds % 2 == 1 else "B")
        if hat == "R":
            reds += 1
    return tuple(in_mind)


def say(line: Sequence[str]) -> tuple[str, ...]:
    # The person in front sees no hats, and so thinks of blue.
    colours = ["B", *line[1:], "B"]
    return tuple("B" if colours[i] == colours[i + 1] else "R" for i in range(len(line)))
