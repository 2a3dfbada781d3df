"""The package's benchmark: `pip install . slidingpuzzle`, then run this file.

It prints rows for docs/performance.md. Each time is a median, and every answer is checked.
"""

import resource
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import slidingpuzzle  # type: ignore[import-not-found]
from numpy.typing import NDArray

import tilebatch

BOARDS = 10_000_000
SINGLE_CALLS = 100_000
RIVAL_BOARDS = 100
RUNS = 7
COMMAND = Path(sysconfig.get_path("scripts")) / "tilebatch"


class Times(NamedTuple):
    wall: float
    cpu: float


def cpu_seconds() -> float:
    usages = map(resource.getrusage, [resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN])
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def race(*works: Callable[[], object]) -> list[Times]:
    """Runs each in turn, so that all meet the same noise."""
    samples: list[list[Times]] = [[] for _ in works]
    for _ in range(RUNS):
        for work, times in zip(works, samples, strict=True):
            wall, cpu = time.perf_counter(), cpu_seconds()
            work()
            times.append(Times(time.perf_counter() - wall, cpu_seconds() - cpu))
    return [Times(*map(statistics.median, zip(*times, strict=True))) for times in samples]


def row(
    work: str, ours: str, target: str, baseline: str = "", theirs: str = "", ratio: str = ""
) -> None:
    print(f"| {work} | {baseline} | {ours} | {theirs} | {ratio} | {target} |")


def at_most(value: float, limit: float) -> str:
    return f"≤ {limit}" + ("" if value <= limit else ", missed")


def array_against_file(boards: NDArray[np.uint8], folder: Path) -> None:
    lines = np.full((len(boards), 18), ord(" "), dtype=np.uint8)
    lines[:, ::2] = boards + ord("0")
    lines[:, -1] = ord("\n")
    lines.tofile(folder / "boards.txt")
    words = [str(COMMAND), "solve", "boards.txt", "--to", "plain"]
    printed = subprocess.run(words, cwd=folder, capture_output=True, check=True).stdout
    assert np.array_equal(tilebatch.solve(boards), np.fromstring(printed, dtype=np.int16, sep="\n"))

    ours, command = race(
        lambda: tilebatch.solve(boards),
        lambda: subprocess.run(words, cwd=folder, stdout=subprocess.DEVNULL, check=True),
    )
    nanoseconds = ours.cpu / len(boards) * 1e9
    row("a `uint8` array, CPU for each board", f"{nanoseconds:.1f} ns", at_most(nanoseconds, 20))
    ratio = ours.wall / command.wall
    times = [f"{each.wall * 1e3:.0f} ms" for each in (ours, command)]
    row(
        "the whole array",
        times[0],
        at_most(ratio, 1),
        "the command, on a file",
        times[1],
        f"{ratio:.2f}x",
    )


def single_calls(boards: NDArray[np.uint8]) -> None:
    forms: dict[str, list[Any]] = {
        "a string": [" ".join(map(str, board)) for board in boards],
        "a list": boards.tolist(),
        "three rows": boards.reshape(-1, 3, 3).tolist(),
        "an array": list(boards),
    }
    for name, each in forms.items():

        def solve_each(each: list[Any] = each) -> list[int]:
            return [tilebatch.solve(board) for board in each]

        assert solve_each() == tilebatch.solve(boards).tolist()
        microseconds = race(solve_each)[0].wall / len(each) * 1e6
        row(f"one call, with {name}", f"{microseconds:.2f} µs", at_most(microseconds, 5))


def against_slidingpuzzle(boards: NDArray[np.uint8]) -> None:
    rival_boards = [slidingpuzzle.board_from_iter(3, 3, board) for board in boards.tolist()]
    start = time.perf_counter()
    lengths = [len(slidingpuzzle.search(board, "a*").solution) for board in rival_boards]
    theirs = (time.perf_counter() - start) / len(boards)

    lists = boards.tolist()
    excess = np.array(lengths) - [len(path or "") for path in tilebatch.paths(boards)]
    assert excess.min() == 0
    ours = race(lambda: [tilebatch.paths(board) for board in lists])[0].wall / len(boards)
    times = f"{ours * 1e6:.2f} µs", f"{theirs * 1e3:.0f} ms"
    row(
        "a path, one call each",
        times[0],
        "",
        "`slidingpuzzle`, A*",
        times[1],
        f"{theirs / ours:.0f}x faster",
    )
    print(f"\nOf its {len(boards)} paths, {np.count_nonzero(excess)} are not the shortest.")


def replies(boards: NDArray[np.uint8]) -> None:
    texts = [" ".join(map(str, board)) for board in boards]
    thought = "Tile 5 is out of place, so the blank could go up, or left in 3 moves.\n" * 29
    answers = [f"{thought}<answer>{path}</answer>" for path in tilebatch.paths(boards)]

    def check_each() -> None:
        assert all(map(tilebatch.check, texts, answers))

    ours, solve = race(check_each, lambda: [tilebatch.solve(text) for text in texts])
    times = [f"{each.wall / len(texts) * 1e6:.2f} µs" for each in (ours, solve)]
    ratio = ours.wall / solve.wall
    work = "one `check`, a reply of 2 kB"
    row(work, times[0], at_most(ratio, 10), "`solve`", times[1], f"{ratio:.2f}x")


def trajectories() -> None:
    # A board that has been solved is remembered, so each call gets new ones.
    def boards() -> NDArray[np.uint8]:
        return tilebatch.generate(1000, size=4)

    for _ in range(10):
        tilebatch.paths(boards())
    ours, paths = race(lambda: tilebatch.trajectories(boards()), lambda: tilebatch.paths(boards()))
    times = [f"{each.cpu * 1e3:.0f} µs" for each in (ours, paths)]
    ratio = ours.cpu / paths.cpu
    work = "`trajectories`, CPU for a random 4x4 board"
    row(work, times[0], at_most(ratio, 1.2), "`paths`", times[1], f"{ratio:.2f}x")


def memory_of_generate() -> None:
    program = (
        "import tilebatch; tilebatch.generate(3_000_000); print(open('/proc/self/status').read())"
    )
    status = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout
    megabytes = int(status.split(b"VmHWM:")[1].split()[0]) * 1024 / 1e6
    row("`generate`, 3 million boards, peak memory", f"{megabytes:.0f} MB", at_most(megabytes, 120))


def main() -> None:
    ordered = np.tile(np.arange(9, dtype=np.uint8), (BOARDS, 1))
    boards = np.random.default_rng(1).permuted(ordered, axis=1)
    memory = Path("/dev/shm")
    print("| Work | Baseline | Ours | Theirs | Ratio | Target |\n|---|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory(dir=memory if memory.is_dir() else None) as folder:
        array_against_file(boards, Path(folder))
    first = boards[:SINGLE_CALLS]
    single_calls(first)
    solvable = first[tilebatch.is_solvable(first)]
    replies(solvable)
    trajectories()
    memory_of_generate()
    against_slidingpuzzle(solvable[:RIVAL_BOARDS])


if __name__ == "__main__":
    main()
