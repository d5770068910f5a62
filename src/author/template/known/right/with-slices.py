def running_totals(numbers: "list[int]") -> "list[int]":
    return [sum(numbers[: end + 1]) for end in range(len(numbers))]
