"""The result of `trajectories`."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

# The command imports the package too, and must start without NumPy.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Trajectories(NamedTuple):
    """A row for each board on each shortest path."""

    states: NDArray[np.uint8]
    """The cells, of shape (rows, cells)."""
    remaining: NDArray[np.int16]
    """The least number of moves from there."""
    moves: NDArray[np.int8]
    """The blank's next move: 0 to 3 for down, left, right and up, and -1 at the goal."""
    index: NDArray[np.int64]  # type: ignore[assignment]
    """The place of the board whose path it is."""
