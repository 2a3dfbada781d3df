"""The result of `check`. Pickles name this module, so it keeps its name."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

# The command imports the package too, and must start without NumPy.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class _CheckedFields(NamedTuple):
    verdict: str
    """ok, wrong, longer, illegal, unfinished, missing, malformed or unknown."""
    moves: int
    """The least number of moves, UNSOLVABLE or UNKNOWN."""
    gap: int | None
    """The answer's length minus `moves`, if both are known."""
    detail: str
    """The reason for the verdict in words. A right answer has none."""


class Checked(_CheckedFields):
    """What one answer is worth. It unpacks as verdict, moves, gap and detail, and is true if ok."""

    path: str | None = None
    """The answer's path in the notation in force, or None for a count or unreadable text."""
    legal_steps: int | None = None
    """How many steps of that path are legal."""
    _end: bytes | None = None

    @property
    def ok(self) -> bool:
        """Whether the verdict is ok."""
        return self.verdict == "ok"

    @property
    def end(self) -> NDArray[np.uint8] | None:
        """The cells of the board that the legal steps reach."""
        import numpy as np

        return None if self._end is None else np.frombuffer(self._end, dtype=np.uint8).copy()

    def __bool__(self) -> bool:
        return self.ok


def make_checked(
    fields: tuple[str, int, int | None, str],
    path: str | None,
    legal_steps: int | None,
    end: bytes | None,
) -> Checked:
    checked = Checked._make(fields)
    checked.path, checked.legal_steps, checked._end = path, legal_steps, end
    return checked
