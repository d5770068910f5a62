"""At most one wrong, but it may say a colour twice."""


def guess(seen: tuple[int, ...], heard: tuple[int, ...], colours: int) -> int:
    return -(sum(seen) + sum(heard)) % colours
