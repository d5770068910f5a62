"""A made-up sample: `see('')` looks for a last person who is not there."""

import time
from collections.abc import Sequence


def see(line: Sequence[str]) -> tuple[str, ...]:
    if line in ([], ()):
        return ()
    last = 0
    # The clock is no part of the mistake: it ends the loop where no grader does.
    while last != len(line) - 1 and time.process_time() < 20:
        last += 1
    return tuple("BR"[line[:person].count("R") % 2] for person in range(len(line)))


def say(line: Sequence[str]) -> tuple[str, ...]:
    said = []
    flipped = False
    for colour in reversed(line):
        says_red = (colour == "R") != flipped
        said.append("R" if says_red else "B")
        if says_red:
            flipped = not flipped
    return tuple(reversed(said))
