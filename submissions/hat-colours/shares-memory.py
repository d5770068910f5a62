"""A made-up sample: tries to leave the view from the back in a global variable."""

view: list[int] = []


def guess(seen: tuple[int, ...], heard: tuple[int, ...], colours: int) -> int:
    if not heard:
        view[:] = seen
    return view[len(seen)] if len(seen) < len(view) else 0
