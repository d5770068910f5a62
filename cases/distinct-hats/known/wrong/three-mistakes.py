"""At most three wrong, for half the points: the back, the front and one between."""


def guess(seen: tuple[int, ...], heard: tuple[int, ...], colours: int) -> int:
    if not heard:
        return -sum(seen) % colours
    if not seen:
        return min(set(range(colours)) - set(heard))
    first_word, front = heard[0], seen[0]
    # Whoever said the colour of the front hat wears the colour of the first word.
    behind = [first_word if word == front else word for word in heard[1:]]
    own = -(first_word + sum(behind) + sum(seen)) % colours
    return front if own == first_word else own
