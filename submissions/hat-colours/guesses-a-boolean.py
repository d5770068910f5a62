"""A made-up sample: answers "is it odd?" with True or False, which are no colours."""


def guess(seen: tuple[int, ...], heard: tuple[int, ...], colours: int) -> bool:
    return (sum(seen) + sum(heard)) % 2 == 1
