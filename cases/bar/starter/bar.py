from __future__ import annotations


def beer(wants: tuple[bool, ...]) -> tuple[bool | None, ...]:
    """Return each logician's answer to "Do you all want beer?"; None is "I don't know".

    >>> beer((True, False, True))
    (None, False, False)
    """
    raise NotImplementedError("write beer")


def deduce(red: int, blue: int, answers: tuple[bool, ...]) -> tuple[str, ...] | None:
    """Return 'R', 'B' or '?' for each logician, or None if these answers cannot happen.

    >>> deduce(3, 2, (False, False, True))
    ('?', '?', 'R')
    """
    raise NotImplementedError("write deduce")
