"""Everything seen, heard and said adds up to a multiple of `colours`."""


def guess(seen: tuple[int, ...], heard: tuple[int, ...], colours: int) -> int:
    return -(sum(seen) + sum(heard)) % colours
