def main() -> None:
    coins, bonus, digits, mirrored = map(int, input().split())
    # Print the heads per round of every game that fits, one line each, or "none".
    print("to do:", coins, bonus, digits, mirrored)


if __name__ == "__main__":
    main()
