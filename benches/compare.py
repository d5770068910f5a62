"""Times seesay beside doctest, pytest, check50 and Otter, and against its own targets.

    python3 benches/compare.py [PART...]

It builds seesay, installs the peers from PyPI into target/, and prints the tables of
docs/performance.md. It needs Linux, Python 3.10 or later, rustc, gcc and a JDK.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import Command, Cost, medians, run
from workload import REPOSITORY, RIGHT, SAMPLES, lay_out, write_class

SEESAY: Path = REPOSITORY / "target/release/seesay"
PEERS: Path = REPOSITORY / "target/peers"
PYTHON: Path = Path(sys.executable).resolve()


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|---" * len(headings) + "|")


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms" if seconds < 0.1 else f"{seconds * 1000:,.0f} ms"


def grade(folder: Path, exercise: str, students: str, jobs: int, keeps_store: bool = False) -> Cost:
    if not keeps_store:
        shutil.rmtree(folder / "out", ignore_errors=True)
    cost = run([SEESAY, "grade", exercise, students, "--out", "out", "--jobs", str(jobs)], folder)
    scores = [line.split(",") for line in (folder / "out/grades.csv").read_text().splitlines()[1:]]
    if students != "mixed" and any(score[1] != score[2] for score in scores):
        sys.exit(f"a right submission in {students} lost points")
    return cost


def bare_start(folder: Path) -> Cost:
    return medians(100, partial(run, [PYTHON, "-I", "-S", "-c", "pass"], folder))[0]


def peers(folder: Path) -> None:
    if not (PEERS / "bin/otter").exists():
        subprocess.run([PYTHON, "-m", "venv", PEERS], check=True)
        pinned = ["pytest==9.2.0", "check50==3.5.0", "otter-grader==7.0.0", "ipykernel"]
        subprocess.run([PEERS / "bin/pip", "install", "--quiet", *pinned], check=True)
    graders: dict[str, tuple[Command, str]] = {
        "`seesay check`": ([SEESAY, "check", "../hats.toml", "hats.py"], "100/100"),
        "`python -m doctest`": (["python3", "-m", "doctest", "cases.txt"], ""),
        "pytest": ([PEERS / "bin/pytest", "-q", "test_hats.py"], "100 passed"),
        "check50, offline": ([PEERS / "bin/check50", "--dev", "../check50", "-o", "ansi"], ":) all pass"),
        "Otter": ([PEERS / "bin/otter", "check", "hats.py", "-t", "../otter"], "All tests passed"),
    }
    tasks = [partial(run, command, folder / "work", expect) for command, expect in graders.values()]
    table("One right submission", "Wall", "CPU")
    for name, cost in zip(graders, medians(11, *tasks), strict=True):
        row(name, ms(cost.wall), ms(cost.cpu))


def classes(folder: Path) -> None:
    write_class(folder / "right", 1000, [RIGHT])
    slow_or_other = ("endless-loop.py", "syntax-error.py")
    write_class(folder / "mixed", 1000, [p for p in sorted(SAMPLES.glob("*.py")) if p.name not in slow_or_other])
    bare, two, again, one, mixed = medians(
        3,
        partial(bare_start, folder),
        partial(grade, folder, "hats.toml", "right", 2),
        partial(grade, folder, "hats.toml", "right", 2, keeps_store=True),
        partial(grade, folder, "hats.toml", "right", 1),
        partial(grade, folder, "hats.toml", "mixed", 2),
    )
    table("1,000 Python submissions", "Wall", "CPU each", "Against")
    row("One bare `python3 -I -S -c pass`", "", ms(bare.cpu), "")
    for name, cost, against in [
        ("All right, two jobs", two, f"{two.cpu / 1000 / bare.cpu:.2f} bare starts"),
        ("Most wrong, two jobs", mixed, f"{mixed.cpu / 1000 / bare.cpu:.2f} bare starts"),
        ("All right, one job", one, f"{one.wall / two.wall:.2f} times two jobs"),
        ("All right, graded again", again, f"{again.wall / two.wall:.3f} of the first run"),
    ]:
        row(name, f"{cost.wall:.2f} s", ms(cost.cpu / 1000), against)


def compiled(folder: Path) -> None:
    samples, size = REPOSITORY / "benches/samples", 10
    # The real rustc, as seesay runs it, and not rustup's slower proxy.
    rustc = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip() + "/bin/rustc"
    table("One submission in", "By hand", "seesay", "Ratio")
    for language, model, exercise, by_hand in [
        ("Rust", SAMPLES / "right-in-rust.rs", "hats.toml", f"{rustc} --edition 2021 -o hats $0 && ./hats"),
        ("Java", samples / "Hats.java", "hats.toml", "javac -d . $0 && java Hats"),
        ("C", samples / "hats.c", "program.toml", "gcc -O2 -Wall -o hats $0 -lm && ./hats"),
    ]:
        write_class(folder / language, size, [model])
        hand, graded = medians(
            7, partial(run, ["sh", "-c", by_hand, model], folder), partial(grade, folder, exercise, language, 1)
        )
        row(language, ms(hand.wall), ms(graded.wall / size), f"{graded.wall / size / hand.wall:.2f}")


def scale(folder: Path) -> None:
    sizes = (1000, 10_000)
    for size in sizes:
        write_class(folder / str(size), size, [RIGHT])
    thousand = partial(grade, folder, "hats.toml", "1000", 2)
    before, large, after = thousand(), grade(folder, "hats.toml", "10000", 2), thousand()
    small = Cost((before.wall + after.wall) / 2, (before.cpu + after.cpu) / 2, before.mib)
    table("Submissions", "Wall", "Ratio", "The grader's peak memory")
    for size, cost in zip(sizes, (small, large), strict=True):
        row(f"{size:,}", f"{cost.wall:.1f} s", f"{cost.wall / small.wall:.1f}", f"{cost.mib:.0f} MiB")


def main() -> None:
    parts: dict[str, Callable[[Path], None]] = {part.__name__: part for part in (peers, classes, compiled, scale)}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"unknown part {min(unknown)}; choose from {', '.join(parts)}")
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=REPOSITORY, check=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # seesay and doctest get the same real interpreter, with no shim and no packages to slow its start.
        subprocess.run([PYTHON, "-m", "venv", "--without-pip", folder / "python"], check=True)
        os.environ["PATH"] = f"{folder / 'python/bin'}:{os.environ['PATH']}"
        lay_out(folder)
        for part in sys.argv[1:] or parts:
            parts[part](folder)


if __name__ == "__main__":
    main()
