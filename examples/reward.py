"""A reward for a model's reply to a sliding-tile puzzle, for reinforcement learning."""

import tilebatch


def reward(board: str, reply: str) -> float:
    """1 for a shortest solution; else up to 0.9, by how much nearer the goal its legal moves get."""
    checked = tilebatch.check(board, reply, require_path=True)
    if checked.ok or checked.end is None or checked.moves <= 0:
        return float(checked.ok)
    left: int = tilebatch.solve(checked.end.tolist())
    return 0.0 if left == tilebatch.UNKNOWN else 0.9 * max(0.0, 1 - left / checked.moves)
