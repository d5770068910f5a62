"""A made-up sample: every other logician names the hat just in front."""


def guess(seen: tuple[int, ...], heard: tuple[int, ...], colours: int) -> int:
    if len(heard) % 2 == 1:
        return heard[-1]
    return seen[-1] if seen else 0
