"""A made-up sample: in `beer`, even the last logician does not know."""

from __future__ import annotations

from itertools import product


def beer(wants: tuple[bool, ...]) -> tuple[bool | None, ...]:
    answers: list[bool | None] = []
    for turn in range(len(wants)):
        if not all(wants[: turn + 1]):
            answers.append(False)
        else:
            answers.append(None)
    return tuple(answers)


def knows(turn: int, way: str, ways: set[str]) -> bool:
    return not all(way[:turn] + hat + way[turn + 1 :] in ways for hat in "RB")


def deduce(red: int, blue: int, answers: tuple[bool, ...]) -> tuple[str, ...] | None:
    ways = {"".join(hats) for hats in product("RB", repeat=len(answers))}
    ways = {way for way in ways if way.count("R") <= red and way.count("B") <= blue}
    for turn, answer in enumerate(answers):
        ways = {way for way in ways if knows(turn, way, ways) == answer}
    if not ways:
        return None
    possible = [{way[seat] for way in ways} for seat in range(len(answers))]
    return tuple(hats.pop() if len(hats) == 1 else "?" for hats in possible)
