"""A made-up sample: `deduce` was never written."""

from __future__ import annotations


def beer(wants: tuple[bool, ...]) -> tuple[bool | None, ...]:
    answers: list[bool | None] = []
    for turn in range(len(wants)):
        if not all(wants[: turn + 1]):
            answers.append(False)
        elif turn == len(wants) - 1:
            answers.append(True)
        else:
            answers.append(None)
    return tuple(answers)
