"""A made-up sample: `say` was never written."""

from collections.abc import Sequence


def see(line: Sequence[str]) -> tuple[str, ...]:
    in_mind = []
    reds = 0
    for hat in line:
        in_mind.append("R" if reds % 2 == 1 else "B")
        if hat == "R":
            reds += 1
    return tuple(in_mind)
