"""A made-up sample: right. The first word is the sum of the hats in front."""


def guess(seen: tuple[int, ...], heard: tuple[int, ...], colours: int) -> int:
    if not heard:
        return sum(seen) % colours
    total, *behind = heard
    return (total - sum(behind) - sum(seen)) % colours
