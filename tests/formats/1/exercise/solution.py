def f(n):
    return n / 2


def shout():
    print(open("shared.txt").read())


if __name__ == "__main__":
    print(f(int(input("Number? "))))
