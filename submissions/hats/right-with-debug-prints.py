"""A made-up sample: right, acting the game out, with prints and a main block left in."""

from collections.abc import Sequence


def flip(colour: str) -> str:
    return "B" if colour == "R" else "R"


def see(line: Sequence[str]) -> tuple[str, ...]:
    print("see got", line)
    in_mind = ["B"]
    for hat in line:
        in_mind.append(flip(in_mind[-1]) if hat == "R" else in_mind[-1])
    return tuple(in_mind[:-1])


def say(line: Sequence[str]) -> tuple[str, ...]:
    colours = list(line)
    for speaker in range(len(colours) - 1, -1, -1):
        if colours[speaker] == "R":
            colours[:speaker] = [flip(colour) for colour in colours[:speaker]]
    print("they said", colours)
    return tuple(colours)


if __name__ == "__main__":
    print(say(see(input("Hats: "))))
