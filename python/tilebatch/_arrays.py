"""Brings columns and arrays down to what the extension reads: lists, and blocks of bytes."""

from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import Any

import numpy as np
from numpy.typing import NDArray

# An array with more cells than the largest board has cannot be one board.
MAX_CELLS = 256


def as_list(values: object) -> list[Any]:
    """The items of a column, an array or any other ordered collection, as Python values."""
    if hasattr(values, "__array__"):
        items = _as_array(values).tolist()
        if isinstance(items, list):
            return items
    elif isinstance(values, Iterable) and not isinstance(values, Mapping | AbstractSet):
        return list(values)
    raise TypeError(f"expected a string, a sequence or an array, not {type(values).__name__}")


def as_list_or_block(values: object, noun: str) -> list[Any] | NDArray[np.uint8]:
    """Many boards of integers as C-ordered bytes, copied only if need be; all else as a list."""
    if not hasattr(values, "__array__"):
        return as_list(values)
    array = _as_array(values)
    if array.size <= MAX_CELLS or array.ndim not in (2, 3) or array.dtype.kind not in "iu":
        return as_list(array)
    array = _with_zero_as_blank(array)
    if array.dtype != np.uint8:
        _check_range(array, noun)
    if array.dtype == np.int8:
        array = array.view(np.uint8)
    return np.ascontiguousarray(array, dtype=np.uint8)


def as_text(answer: object) -> str:
    """An answer as Python prints its plain values. NumPy would print types, and cut long paths."""
    is_collection = hasattr(answer, "__len__") and getattr(answer, "ndim", 1) > 0
    return str(_plain(as_list(answer) if is_collection else answer))


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _with_zero_as_blank(boards: NDArray[Any]) -> NDArray[Any]:
    """If the first board's blank is the number after its last tile, that becomes 0 in all."""
    cells = boards[0].size
    if boards[0].all() and int(boards[0].max()) == cells:
        has_no_zero = boards.all(axis=tuple(range(1, boards.ndim)), keepdims=True)
        return np.where(has_no_zero & (boards == cells), 0, boards)
    return boards


def _as_array(values: object) -> NDArray[Any]:
    if type(values) is np.ndarray:
        return values
    # The values under a mask are stale, and must not be read as cells.
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        return np.where(np.ma.getmaskarray(values), "masked", np.asarray(values, dtype=object))
    array = np.asarray(values)
    is_table_of_one_column = hasattr(values, "columns") and array.shape[1:] == (1,)
    return array[:, 0] if is_table_of_one_column else array


def _check_range(boards: NDArray[Any], noun: str) -> None:
    """Refuses the values that a byte would wrap."""
    if boards.min() >= 0 and int(boards.max()) < MAX_CELLS:
        return
    rows = boards.reshape(len(boards), -1)
    cells = rows.shape[1]
    # An earlier board may have a wrong tile that does fit in a byte.
    index = int((np.sort(rows, axis=1) != np.arange(cells)).any(axis=1).argmax())
    raise ValueError(f"{noun} {index}: {rows[index].tolist()} is not each of 0 to {cells - 1} once")
