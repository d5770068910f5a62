from collections.abc import Sequence


def see(line: Sequence[str]) -> tuple[str, ...]:
    """Return the colour that each person has in mind, given the hats.

    >>> see('RBRRB')
    ('B', 'R', 'R', 'B', 'R')
    """
    raise NotImplementedError("write see")


def say(line: Sequence[str]) -> tuple[str, ...]:
    """Return what each person says, given the colours in mind.

    >>> say('BRRBR')
    ('R', 'B', 'R', 'R', 'R')
    """
    raise NotImplementedError("write say")
