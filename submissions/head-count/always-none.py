"""A made-up sample: bets that no game fits."""

print("none")
