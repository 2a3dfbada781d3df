"""Solves sliding-tile puzzles optimally, one at a time or by the million.

>>> import tilebatch
>>> tilebatch.solve("2 3 4 1 5 x 7 6 8")
19
>>> tilebatch.solve(["123456078", "213456780"])
array([ 2, -1], dtype=int16)

Every function takes one board or many. One board is a string, a flat sequence, or two or more
rows that together are one board, with 0 for the blank. Many boards are a list, a pandas or Polars
column, or an integer array of shape (n, cells) or (n, rows, cols). A bad board raises ValueError
with its index and the cause.

Every function also takes these keywords:

goal        "last" (the default), "first", "spiral", a board, or one of those for each board
size        4, (2, 3) or "2x3", for boards that are not square and show no rows
time_limit  Seconds for one board's search; 60 by default, and 0 or None for no limit
memory      The budget for tables, in bytes or as "512M" or "4G"; half of what is free by default
threads     One for each core by default
cache_dir   Where large tables are kept; the command's folder by default
"""

from tilebatch._checked import Checked
from tilebatch._native import (
    UNKNOWN,
    UNSOLVABLE,
    __version__,
    apply,
    check,
    first_moves,
    generate,
    is_solvable,
    paths,
    solve,
    trajectories,
)
from tilebatch._trajectories import Trajectories

__all__ = [
    "UNKNOWN",
    "UNSOLVABLE",
    "Checked",
    "Trajectories",
    "__version__",
    "apply",
    "check",
    "first_moves",
    "generate",
    "is_solvable",
    "paths",
    "solve",
    "trajectories",
]
