"""A made-up sample: odd or even, however many colours there are."""


def guess(seen: tuple[int, ...], heard: tuple[int, ...], colours: int) -> int:
    return (sum(seen) + sum(heard)) % 2
