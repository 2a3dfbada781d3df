"""A made-up class, graded by the binary."""

import csv
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

SIZE = 200
ACCENTED = "Élève Ørsted-Łódź"
MARKUP = "\"'><img src=x onerror=alert(1)><script>alert(2)"
APOSTROPHE, COMMA, LIKE_A_VERDICT = "O\u2019Connor, Pat", "Sam Lee", "Long, Kim"
LONG = "W" * 200
BOARD_SETS = [("3x3", 14, "8..28"), ("4x4", 4, "14..20"), ("5x5", 2, "10..12")]


@dataclass
class GradedClass:
    page: Path
    # They come from the gradebook, which the page has to agree with.
    percentages: dict[str, float]


def answer(path: str, skill: float, chance: random.Random) -> str:
    """The shortest path, or a mistake, which is likelier on a deeper board."""
    if chance.random() < skill ** (len(path) / 16):
        return path
    back = path[-1].translate(str.maketrans("udlr", "durl"))
    longer, unfinished, illegal = path + back + path[-1], path[:-2], path + "d"
    mistakes = [longer, unfinished, illegal, str(len(path) + 2)]
    return chance.choices(mistakes, weights=[6, 2, 1, 1])[0]


def graded_class(tilebatch: str, folder: Path) -> GradedClass:
    submissions = folder / "class"
    submissions.mkdir()

    def run(*arguments: str) -> list[str]:
        command = [tilebatch, *arguments, "--quiet", "--cache-dir", str(folder / "cache")]
        return subprocess.check_output(command, cwd=submissions, text=True).splitlines()

    key: list[dict[str, str]] = []
    for size, count, depth in BOARD_SETS:
        flags = f"--seed 1 --size {size} --count {count} --depth {depth} --with path"
        key += csv.DictReader(run("generate", *flags.split()))
    (folder / "boards.txt").write_text("".join(row["board"] + "\n" for row in key))

    chance = random.Random(1)
    names = [ACCENTED, MARKUP, LONG, APOSTROPHE, COMMA, LIKE_A_VERDICT]
    names += [f"student-{number:03}" for number in range(len(names), SIZE)]
    for name in names:
        skill = chance.betavariate(4, 1.4)
        answers = [answer(row["path"], skill, chance) for row in key]
        if name == MARKUP:
            answers[0] = "</td></script><img src=x onerror=alert(3)>"
        if name == LONG:
            answers[0] = LONG
        if name == COMMA:
            # The first 4x4 board's path gets a step off the board, after it has reached the goal.
            answers[14] = key[14]["path"] + "dll"
        if name == ACCENTED:
            answers[-1] = key[-1]["path"] + "ud" * 300
        (submissions / name).write_text("\n".join(answers) + "\n")
    (submissions / names[-1]).write_text("")

    page = folder / "page.html"
    rows = list(csv.DictReader(run("grade", "../boards.txt", *names, "--html", str(page))))
    return GradedClass(page, {name: float(row["percent"]) for name, row in zip(names, rows)})
