def running_totals(numbers: "list[int]") -> "list[int]":
    """Return the sum of the numbers up to and including each place."""
    raise NotImplementedError
