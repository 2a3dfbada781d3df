"""Splits, trajectories and rewards, held to the oracle."""

import pickle
import random
import runpy
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from conftest import GOAL, Board, Command, moved

import tilebatch

OPPOSITE = str.maketrans("dlru", "urld")


def test_trajectories_fall_to_the_goal_one_legal_move_at_a_time(oracle: dict[Board, int]) -> None:
    boards = tilebatch.generate(300, seed=1, unsolvable_share=0.1)
    states, remaining, moves, index = tilebatch.trajectories(boards)
    rows = [tuple(state) for state in states.tolist()]
    assert remaining.tolist() == [oracle[state] for state in rows]
    for row, (state, after) in enumerate(pairwise(rows)):
        assert moves[row] == -1 if state == GOAL else moved(state, 3, "dlru"[moves[row]]) == after
    for place, board in enumerate(map(tuple, boards.tolist())):
        own = np.flatnonzero(index == place)
        assert len(own) == oracle.get(board, -1) + 1
        assert len(own) == 0 or rows[own[0]] == board


def test_trajectories_of_large_boards_follow_their_paths() -> None:
    boards = tilebatch.generate(200, size=4, walk=(0, 40), seed=2)
    found = tilebatch.trajectories(boards)
    for place, board in enumerate(boards):
        letters = "".join("dlru"[move] for move in found.moves[found.index == place][:-1])
        assert letters == tilebatch.paths(board)
    assert tilebatch.trajectories([]).states.shape == (0, 9)


def test_apply_agrees_with_the_oracle_in_every_notation() -> None:
    chance = random.Random(3)
    for start in map(tuple, tilebatch.generate(200, seed=3).tolist()):
        path = "".join(chance.choices("dlru", k=chance.randrange(6)))
        board, tiles = start, []
        for letter in path:
            after = moved(board, 3, letter)
            if after is None:
                with pytest.raises(ValueError, match=f"board 1: step {len(tiles) + 1} leaves"):
                    tilebatch.apply([GOAL, start], ["", path])
                break
            tiles.append(after[board.index(0)])
            board = after
        else:
            assert tuple(tilebatch.apply(start, path.translate(OPPOSITE), notation="tile")) == board
            assert tuple(tilebatch.apply(start, tiles, notation="number")) == board
        checked = tilebatch.check(start, path)
        assert (checked.path, checked.legal_steps, tuple(checked.end)) == (path, len(tiles), board)
    with pytest.raises(ValueError, match="not a path"):
        tilebatch.apply(GOAL, "no idea")


def test_paths_in_each_notation_lead_to_the_goal() -> None:
    boards = tilebatch.generate(50, seed=4)
    for notation in ["blank", "tile", "number"]:
        paths = tilebatch.paths(boards, notation=notation)
        assert (tilebatch.apply(boards, paths, notation=notation) == GOAL).all()
        assert all(tilebatch.check(boards, paths, notation=notation))


def test_checked_is_true_only_if_ok_and_survives_a_pickle() -> None:
    right, longer, count, junk = tilebatch.check(
        "123456078", ["rr", "udrr", 2, "hm"], attempts=True
    )
    assert [bool(each) for each in (right, longer, count, junk)] == [True, False, True, False]
    assert tuple(longer) == ("longer", 2, 2, "longer by 2")
    assert (count.path, count.legal_steps, count.end, junk.end) == (None,) * 4
    copy = pickle.loads(pickle.dumps(longer))
    assert (copy, copy.path, tuple(copy.end)) == (longer, "udrr", GOAL)
    lists = tilebatch.check(["123456078", "123456708"], [["rr", "l"], []], attempts=True)
    assert [[each.verdict for each in found] for found in lists] == [["ok", "illegal"], []]


def test_check_takes_the_commands_flags() -> None:
    def verdict(answer: object, **options: object) -> str:
        return tilebatch.check("123456078", answer, **options).verdict

    assert verdict(2, require_path=True) == "missing"
    assert verdict("udrr", accept_longer=True) == "ok"
    assert verdict("It takes 2 moves", strict=True) == "malformed"
    assert verdict("try <<l>>, then <<rr>>", extract="<<(.*?)>>") == "ok"
    assert verdict("rr", extract="<<(.*?)>>") == "malformed"
    assert verdict([np.str_("right"), np.str_("right")]) == "ok"
    with pytest.raises(ValueError, match="unclosed"):
        verdict("rr", extract="(")


def test_without_the_optimum_the_verdicts_are_the_same() -> None:
    boards = tilebatch.generate(60, size=4, depth=(2, 30), seed=5)
    paths = tilebatch.paths(boards)
    back = [path + path[-1].translate(OPPOSITE) + path[-1] for path in paths]
    for answers in [paths, back, [len(path) + 2 for path in paths], [path[1:] for path in paths]]:
        quick = tilebatch.check(boards, answers, optimum=False)
        for lazy, whole in zip(quick, tilebatch.check(boards, answers), strict=True):
            assert lazy.verdict == whole.verdict
            assert lazy.moves in (whole.moves, tilebatch.UNKNOWN)
    hard = tilebatch.generate(1, size=5, seed=5)[0]
    junk = tilebatch.check(hard, "hm", optimum=False, time_limit=None)
    assert (junk.verdict, junk.moves) == ("malformed", tilebatch.UNKNOWN)


def test_a_short_time_limit_builds_no_tables_for_a_long_path(tmp_path: Path) -> None:
    board = tilebatch.generate(1, size=5, seed=6)[0]
    path = tilebatch.paths(board, approximate=True, effort=1)
    checked = tilebatch.check(board, path, time_limit=0.3, cache_dir=tmp_path)
    assert checked.verdict in ("unknown", "longer") and not list(tmp_path.iterdir())


def test_generate_gives_the_commands_boards(command: Command, tmp_path: Path) -> None:
    taken = tilebatch.generate(40, depth=8, seed=1)
    np.savetxt(tmp_path / "taken", taken, fmt="%d")
    for keywords, flags in [
        ({"depths": [20, (7, 8)], "per_depth": 9}, "--depth 7..8,20 --per-depth 9"),
        ({"count": 30, "walk": (5, 9), "size": 5}, "-c 30 --walk 5..9 --size 5"),
        ({"count": 30, "unsolvable_share": 0.5}, "-c 30 --unsolvable-share 0.5"),
        (
            {"count": 60, "depth": 8, "exclude": taken},
            f"-c 60 --depth 8 --exclude {tmp_path}/taken",
        ),
    ]:
        printed = command("generate", "--seed", 7, "--unique", "--to", "lines", *flags.split())
        expected = np.loadtxt(printed.stdout.splitlines(), dtype=np.uint8)
        assert np.array_equal(tilebatch.generate(seed=7, unique=True, **keywords), expected)


def test_too_much_is_a_memory_error() -> None:
    for count in [10**14, 10**18, 2**63]:
        with pytest.raises(MemoryError):
            tilebatch.generate(count)
    if sys.platform != "linux":
        return
    program = """
import resource, tilebatch
boards = tilebatch.generate(3_000_000, seed=1)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 100_000_000,) * 2)
for call in [tilebatch.paths, tilebatch.trajectories, lambda _: tilebatch.generate(10**8)]:
    try:
        call(boards)
    except MemoryError:
        print("refused")
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert ran.stdout.split() == [b"refused"] * 3


def test_boards_as_the_command_takes_them() -> None:
    boards = tilebatch.generate(100, seed=8)
    with_nines = np.where(boards == 0, 9, boards)
    assert np.array_equal(tilebatch.solve(with_nines), tilebatch.solve(boards))
    assert tilebatch.solve([1, 2, 3, 4, 5, 6, 9, 7, 8]) == 2
    assert [tilebatch.solve(each) for each in (123456078, np.int64(12345678), 1203)] == [2, 22, 1]
    assert tilebatch.solve(12345, size=(2, 3)) == tilebatch.solve("012/345")


def test_the_example_rewards_progress() -> None:
    reward = runpy.run_path(str(Path(__file__).parents[2] / "examples/reward.py"))["reward"]
    replies = ["<answer>rr</answer>", "udrr", "r", "rd", "u", "2", "no idea"]
    assert [reward("123456078", reply) for reply in replies] == [1, 0.9, 0.45, 0.45, 0, 0, 0]
    assert [reward("213456780", reply) for reply in ["unsolvable", "l"]] == [1, 0]
