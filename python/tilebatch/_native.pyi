from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, Final, Literal, Protocol, TypeAlias, TypedDict, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from tilebatch._checked import Checked
from tilebatch._trajectories import Trajectories

class _Array(Protocol):
    def __array__(self) -> NDArray[Any]: ...

# Whether a list or an array is one board or many depends on its values, so the result's type is
# known only for these.
_OneBoard: TypeAlias = str | int | list[int] | tuple[int, ...]
_Boards: TypeAlias = str | int | Iterable[Any] | _Array
_Range: TypeAlias = int | tuple[int, int] | range | str
_Notation: TypeAlias = Literal["blank", "tile", "number"]

class _Options(TypedDict, total=False):
    goal: _Boards | None
    size: int | tuple[int, int] | str | None
    time_limit: float | None
    memory: int | str | None
    threads: int | None
    cache_dir: str | PathLike[str] | None

class _SolveOptions(_Options, total=False):
    approximate: bool
    effort: int | None

class _PathOptions(_SolveOptions, total=False):
    notation: _Notation

class _CheckOptions(_Options, total=False):
    notation: _Notation
    require_path: bool
    accept_longer: bool
    extract: str | None
    strict: bool
    optimum: bool

__version__: Final[str]
UNSOLVABLE: Final = -1
UNKNOWN: Final = -2

@overload
def solve(boards: _OneBoard, **options: Unpack[_SolveOptions]) -> int: ...
@overload
def solve(boards: _Boards, **options: Unpack[_SolveOptions]) -> NDArray[np.int16] | Any: ...
@overload
def paths(boards: _OneBoard, **options: Unpack[_PathOptions]) -> str | None: ...
@overload
def paths(boards: _Boards, **options: Unpack[_PathOptions]) -> list[str | None] | Any: ...
@overload
def first_moves(
    boards: _OneBoard, **options: Unpack[_Options]
) -> tuple[bool, bool, bool, bool]: ...
@overload
def first_moves(boards: _Boards, **options: Unpack[_Options]) -> NDArray[np.bool_] | Any: ...
@overload
def is_solvable(boards: _OneBoard, **options: Unpack[_Options]) -> bool: ...
@overload
def is_solvable(boards: _Boards, **options: Unpack[_Options]) -> NDArray[np.bool_] | Any: ...
@overload
def check(
    boards: _OneBoard,
    answers: object,
    *,
    attempts: Literal[False] = False,
    **options: Unpack[_CheckOptions],
) -> Checked: ...
@overload
def check(
    boards: _Boards, answers: object, *, attempts: bool = False, **options: Unpack[_CheckOptions]
) -> list[Checked] | Any: ...
def apply(
    boards: _Boards, paths: object, *, notation: _Notation = "blank", **options: Unpack[_Options]
) -> NDArray[np.uint8]: ...
def trajectories(boards: _Boards, **options: Unpack[_Options]) -> Trajectories: ...
def generate(
    count: int | None = None,
    *,
    depth: _Range | None = None,
    depths: Iterable[_Range] | None = None,
    per_depth: int | None = None,
    walk: _Range | None = None,
    unique: bool = False,
    unsolvable_share: float = 0.0,
    exclude: _Boards | None = None,
    seed: int | None = None,
    **options: Unpack[_Options],
) -> NDArray[np.uint8]: ...
def _run_command(arguments: Sequence[str]) -> int: ...
def _panic() -> None: ...
