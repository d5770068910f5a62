from itertools import accumulate


def running_totals(numbers: "list[int]") -> "list[int]":
    return list(accumulate(numbers))
