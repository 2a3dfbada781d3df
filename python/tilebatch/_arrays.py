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
    if array.dtype != np.uint8:
        _check_range(array, noun)
    if array.dtype == np.int8:
        array = array.view(np.uint8)
    return np.ascontiguousarray(array, dtype=np.uint8)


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
