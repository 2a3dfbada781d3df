"""The ways to give one board or many, and the errors for what is neither."""

import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest

import tilebatch

FLAT = [2, 3, 4, 1, 5, 0, 7, 6, 8]
ROWS = [FLAT[:3], FLAT[3:6], FLAT[6:]]
MANY = tilebatch.generate(100, seed=1)
TEXTS = [" ".join(map(str, board)) for board in MANY]
MOVES = [tilebatch.solve(text) for text in TEXTS]


@pytest.mark.parametrize(
    "board",
    [
        "2 3 4 1 5 x 7 6 8",
        b"234150768",
        FLAT,
        tuple(FLAT),
        iter(FLAT),
        ROWS,
        np.array(FLAT),
        np.array(ROWS, dtype=np.int8),
        np.array(ROWS, dtype=float),
        [np.array(row) for row in ROWS],
        [np.int64(cell) for cell in FLAT],
        list("23415x768"),
        [2, 3, 4, 1, 5, None, 7, 6, 8],
        [list("234"), list("15_"), list("768")],
        ["234", "150", "768"],
        ["2 3 4", "1 5 0", "7 6 8"],
        pd.Series(FLAT),
    ],
)
def test_one_board(board: object) -> None:
    moves = tilebatch.solve(board)
    assert type(moves) is int and moves == 19


@pytest.mark.parametrize(
    ("boards", "expected"),
    [
        ([], []),
        (np.empty((0, 9), dtype=int), []),
        ([FLAT], [19]),
        ([ROWS], [19]),
        (["234150768"], [19]),
        ([FLAT, FLAT], [19, 19]),
        ([[1, 2, 0, 3]] * 4, [1] * 4),
        ([FLAT] * 9, [19] * 9),
        (["1203", ROWS, "1 2 3/4 0 5", FLAT], [1, 19, 1, 19]),
        (MANY.tolist(), MOVES),
        ((board for board in MANY), MOVES),
        (pd.DataFrame(MANY), MOVES),
        (pd.DataFrame({"board": TEXTS}), MOVES),
        (pd.DataFrame({"board": MANY.tolist()}), MOVES),
        (pd.DataFrame({"board": [234150768]}), [19]),
        (pl.DataFrame({"board": TEXTS}), MOVES),
        (np.array(TEXTS).reshape(-1, 1), MOVES),
        ([(text,) for text in TEXTS], MOVES),
        (pd.Series(list(MANY), index=range(100, 0, -1)), MOVES),
        (pd.Series(["234150768", "1203"], dtype="category"), [19, 1]),
        (pl.Series(MANY), MOVES),
        (pl.Series(MANY.tolist()), MOVES),
        (pl.Series(["234150768", "1203"]), [19, 1]),
    ],
)
def test_many_boards(boards: object, expected: list[int]) -> None:
    moves = tilebatch.solve(boards)
    assert moves.dtype == np.int16 and moves.tolist() == expected


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", ">i2", "i4", "u4", "i8", ">u8"])
def test_any_integer_type_order_and_stride(dtype: str) -> None:
    boards = MANY.astype(dtype)
    wide = np.repeat(boards, 2, axis=1)
    frozen = boards.copy()
    frozen.flags.writeable = False
    for same in [boards, np.asfortranarray(boards), wide[:, ::2], boards.reshape(-1, 3, 3), frozen]:
        assert tilebatch.solve(same).tolist() == MOVES
    assert tilebatch.solve(boards[::-1]).tolist() == MOVES[::-1]
    assert tilebatch.solve(np.broadcast_to(boards[0], (50, 9))).tolist() == [MOVES[0]] * 50


def test_an_array_of_bytes_is_not_copied() -> None:
    boards = np.tile(MANY, (10_000, 1))
    tracemalloc.start()
    tilebatch.solve(boards)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < boards.nbytes / 2


@pytest.mark.parametrize("rows", [3, 100])
@pytest.mark.parametrize("offset", [256, -256, 2**32, 1])
def test_no_value_wraps(rows: int, offset: int) -> None:
    boards = MANY[:rows].astype(np.int64)
    boards[2, 4] += offset
    for function in [tilebatch.solve, tilebatch.paths, tilebatch.is_solvable]:
        for given in [boards, boards.tolist()]:
            with pytest.raises(ValueError, match="^board 2: "):
                function(given)


@pytest.mark.parametrize(
    ("boards", "keywords", "message"),
    [
        ("1 2 3 4 5 6 7 8 8", {}, "tile 8 is repeated"),
        ([[1, 2, 3], [4, 5, 6], [7, 8, 8]], {}, "^tile 8 is repeated"),
        ([1, 2, 3, 4, 0, 5], {}, "pass size="),
        ([1, 2, 2.5, 0], {}, "2.5"),
        ([1, 2, 3, 2**70], {}, "not a tile"),
        (["1203", None], {}, "^board 1: the board is missing"),
        (pd.Series(["1203", None, None], dtype="string"), {}, "^board 1: the board is missing"),
        (["1203", "oops"], {}, "^board 1: "),
        (np.ma.masked_equal(MANY, 0), {}, "^board 0: "),
        (ROWS, {"size": (1, 9)}, "the rows make 3x3, not 1x9"),
        (MANY, {"size": 4}, "9 cells, but 4x4 has 16"),
        (MANY, {"goal": "middle"}, "the goal is not"),
        (MANY, {"goal": MANY[:50]}, "one goal for each board: 100, not 50"),
        (MANY, {"goal": np.zeros((100, 9), dtype=np.uint8)}, "^goal 0: "),
        (["1203", FLAT], {"goal": "1230"}, "^board 1: "),
        (FLAT, {"threads": 0}, "threads=0"),
        (FLAT, {"time_limit": -1}, "time_limit=-1"),
        (FLAT, {"memory": "lots"}, "memory='lots'"),
        (FLAT, {"size": "big"}, "size='big'"),
    ],
)
def test_what_is_no_board(boards: object, keywords: dict[str, object], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        tilebatch.solve(boards, **keywords)


def test_wrong_types() -> None:
    for boards in [None, 7, {1, 2, 3, 0}, {"board": FLAT}]:
        with pytest.raises(TypeError):
            tilebatch.solve(boards)
    with pytest.raises(TypeError, match="unexpected keyword argument 'gaol'"):
        tilebatch.solve(FLAT, gaol="first")
    endless: list[object] = []
    endless.append(endless)
    with pytest.raises(ValueError, match="board 0"):
        tilebatch.solve(endless)
