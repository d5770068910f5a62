"""A made-up sample: the sum that wins `hat-colours`, which may say a colour twice."""


def guess(seen: tuple[int, ...], heard: tuple[int, ...], colours: int) -> int:
    return -(sum(seen) + sum(heard)) % colours
