def check(given, actual, expected):
    return actual == expected
