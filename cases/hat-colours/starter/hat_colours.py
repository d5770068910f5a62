def guess(seen: tuple[int, ...], heard: tuple[int, ...], colours: int) -> int:
    """Return one logician's guess: a colour from 0 to colours - 1.

    seen: the hats in front, front first.
    heard: the guesses so far, in the order spoken.
    """
    raise NotImplementedError("write guess")
