"""At most one wrong: with the spare hat behind the line, the permutation is even."""

from itertools import combinations


def guess(seen: tuple[int, ...], heard: tuple[int, ...], colours: int) -> int:
    own, spare = (colour for colour in range(colours) if colour not in seen + heard)
    line = [*seen, own, *reversed(heard), spare]
    inversions = sum(ahead > behind for ahead, behind in combinations(line, 2))
    return own if inversions % 2 == 0 else spare
