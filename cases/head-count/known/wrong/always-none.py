"""Bets that no game fits."""

print("none")
