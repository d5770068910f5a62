def running_totals(numbers: "list[int]") -> "list[int]":
    return [sum(numbers[:end]) for end in range(len(numbers))]
