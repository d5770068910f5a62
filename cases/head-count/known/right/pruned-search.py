"""Drops each game as soon as it cannot fit."""

coins, bonus, digits, mirrored = map(int, input().split())
found: set[str] = set()


def has_the_double(totals: list[tuple[int, int]]) -> bool:
    doubles = [at for at, (first, second) in enumerate(totals) if second == 2 * first]
    if len(doubles) != 1:
        return False
    at = doubles[0]
    larger = [second - first > totals[at][0] for first, second in totals]
    return sum(larger[:at]) == 1 and sum(larger[at + 1 :]) == 1


def play(left: int, heads: str, totals: list[tuple[int, int]], mirrors: int) -> None:
    if mirrors + left < mirrored:
        return
    if left == 0:
        if has_the_double(totals):
            found.add(" ".join(heads))
        return
    had_first, had_second = totals[-1] if totals else (0, 0)
    for count in range(left + 1):
        for first in (had_first + count, had_first + count + bonus):
            for second in (had_second + left - count, had_second + left - count + bonus):
                if second > first:
                    is_mirror = str(first).zfill(digits)[::-1] == str(second).zfill(digits)
                    play(left - 1, heads + str(count), [*totals, (first, second)], mirrors + is_mirror)


play(coins, "", [], 0)
print("\n".join(sorted(found)) or "none")
