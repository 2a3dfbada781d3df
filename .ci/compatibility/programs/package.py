"""Uses all of the release's Python API. It must go on printing `package.out`.

The wording of messages may change, so those go to standard error, which is `package.err`.
"""

import inspect
import pickle
import subprocess
import sys
import warnings
from collections.abc import Callable
from importlib import metadata, resources
from pathlib import Path
from typing import Any

import numpy as np

import tilebatch
import tilebatch.spark

SHARED_KEYWORDS = ["goal", "size", "time_limit", "memory", "threads", "cache_dir"]
PATH_KEYWORDS = [*SHARED_KEYWORDS, "approximate", "effort"]
# The release requires these, so a later one may give them any default.
REQUIRED = ["count"]
# A later release may add optional parameters, so only these are shown.
PARAMETERS: dict[Callable[..., object], list[str]] = {
    tilebatch.solve: ["boards", *PATH_KEYWORDS],
    tilebatch.paths: ["boards", *PATH_KEYWORDS],
    tilebatch.first_moves: ["boards", *SHARED_KEYWORDS],
    tilebatch.is_solvable: ["boards", *SHARED_KEYWORDS],
    tilebatch.check: ["boards", "answers", *SHARED_KEYWORDS],
    tilebatch.generate: ["count", "depth", "seed", *SHARED_KEYWORDS],
    tilebatch.spark.add_moves: ["frame", "board", "goal_column", "name", "options"],
}
EXPORTS = ["UNKNOWN", "UNSOLVABLE", "Checked", "__version__", "check", "first_moves", "generate"]
EXPORTS += ["is_solvable", "paths", "solve"]

# Calls are text, so that each is printed as it was written. They may use these names.
NAMES = {
    **{name: getattr(tilebatch, name) for name in EXPORTS},
    "np": np,
    "Path": Path,
    "EASY": "123456078",
    "MANY": ["23415x768", "213456780", "123456780"],
    "FIFTEEN": "5 1 7 3 9 2 11 4 13 6 15 8 0 10 14 12",
    "HOPELESS": list(range(48, -1, -1)),
}

GOOD_BOARDS = [
    *("EASY", "'213456780'", "'1 2 3/4 x 5'", "FIFTEEN", "[1, 2, 0, 3]", "(1, 2, 0, 3)"),
    *("[[1, 2, 3], [4, 0, 5]]", "np.array([1, 2, 0, 3])", "np.array([[1, 2], [0, 3]])"),
    *("MANY", "[]", "[EASY]", "iter(MANY)", "np.array(MANY)", "['1203', EASY, [0, 1, 3, 2]]"),
    *("np.array([[1, 2, 0, 3], [2, 1, 3, 0]], 'int8')", "np.array([[[1, 2], [0, 3]]], 'uint64')"),
]
BAD_BOARDS = [
    *("'123456788'", "'oops'", "[EASY, '1233']", "[1, 2, 3, 4, 0, 5]", "None", "1.5", "{1: 2}"),
    *("np.array([[1, 2, 256, 3]] * 99)", "np.ma.array([1, 2, 0, 3], mask=[0, 1, 0, 0])"),
]
GOOD_KEYWORDS = [
    *("goal='first'", "goal='spiral'", "goal='123456708'", "goal=[1, 2, 3, 4, 5, 6, 7, 0, 8]"),
    *("size=3", "size=(3, 3)", "size='3x3'", "time_limit=0", "time_limit=30.5"),
    *("memory=10**9", "memory='512M'", "memory='4G'", "threads=1"),
    *("cache_dir='tables'", "cache_dir=Path('tables')"),
    ", ".join(f"{name}=None" for name in SHARED_KEYWORDS),
]
BAD_KEYWORDS = [
    *("goal='middle'", "size='wide'", "size=17", "time_limit=-1", "time_limit='soon'"),
    *("memory='lots'", "memory=-1", "threads=0", "threads=5000", "cache_dir=1", "oops=1"),
]
# Each function's call, with `{}` for more keywords.
CALLS = [
    *("solve(EASY, {})", "paths(EASY, {})", "first_moves(EASY, {})", "is_solvable(EASY, {})"),
    *("check(EASY, 'rr', {})", "generate(1, seed=1, {})"),
]
ANSWERS = [
    *("2", "'2 moves'", "'rr'", "['right', 'right']", "np.array(['r', 'r'])", "3", "'udrr'"),
    *("'d'", "'r'", "''", "'oops'", "-1", "None"),
]
OTHER_CALLS = [
    *("UNSOLVABLE", "UNKNOWN", "type(__version__)", "Checked._fields"),
    "Checked(verdict='ok', moves=2, gap=0, detail='')",
    *("solve()", "solve(EASY, 'first')", "solve(boards=EASY)", "check(boards=EASY, answers=2)"),
    *("solve(MANY, goal=['last', 'first', EASY])", "solve(MANY, goal=['last', 'first'])"),
    *("solve(EASY, goal='1230')", "solve('123405', size=(2, 3))", "solve('123405', size='3x2')"),
    "solve(np.tile(np.array([2, 3, 4, 1, 5, 0, 7, 6, 8], 'uint8'), (40000, 1))).sum()",
    *("solve(HOPELESS, time_limit=0.01)", "solve([HOPELESS, EASY], time_limit=0.01)"),
    *("paths(HOPELESS, time_limit=0.01)", "first_moves(HOPELESS, time_limit=0.01)"),
    *("solve(MANY, approximate=True)", "paths(EASY, approximate=True, effort=5)"),
    "solve(HOPELESS, approximate=True, effort=1) == len(paths(HOPELESS, approximate=True, effort=1))",
    *("solve(EASY, effort=1)", "solve(EASY, approximate=True, effort=6)"),
    *("check(MANY, [19, 'unsolvable', ''])", "check(MANY, np.array([21, 0, 0]))", "check([], [])"),
    *("check(MANY, [19])", "check(MANY, '19')", "check(EASY)"),
    *("generate(count=2, seed=2**64 - 1)", "generate(0)", "generate(2).shape"),
    *("generate(2, seed=7, depth=20)", "generate(2, seed=7, depth=(10, 20))"),
    *("generate(2, seed=7, depth='10..20')", "generate(2, seed=7, depth=range(10, 21))"),
    *("generate(2, seed=7, size=(2, 3))", "generate(1, seed=7, size=4, depth=22)"),
    *("generate(1, seed=7, goal='1 2 3/4 5 0')", "generate(2, goal=['last', 'first'])"),
    *("generate(1, depth=40)", "generate(1, depth='deep')", "generate(-1)", "generate(1, 20)"),
    "generate(1, seed=-1)",
    "generate(1, seed=1, size=7, depth=400, time_limit=0.01)",
]


def main() -> None:
    show_declarations()
    for function in ["solve", "paths", "first_moves", "is_solvable"]:
        for boards in GOOD_BOARDS + BAD_BOARDS:
            show(f"{function}({boards})")
    for call in CALLS:
        for keywords in GOOD_KEYWORDS + BAD_KEYWORDS:
            show(call.format(keywords))
    for answer in ANSWERS:
        show(f"check(EASY, {answer})")
    for call in OTHER_CALLS:
        show(call)

    checked = tilebatch.check("123456078", "udrr")
    print("a Checked survives pickling:", pickle.loads(pickle.dumps(checked)) == checked)
    for arguments in [["solve", "123456078"], ["solve", "--oops"]]:
        command = [sys.executable, "-m", "tilebatch", *arguments]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        print("python -m tilebatch", *arguments, "=>", result.returncode, repr(result.stdout))


def show_declarations() -> None:
    print("exported:", [name for name in EXPORTS if name in tilebatch.__all__])
    print("spark exports add_moves:", "add_moves" in tilebatch.spark.__all__)
    print("typed:", resources.files("tilebatch").joinpath("py.typed").is_file())
    scripts = metadata.distribution("tilebatch").entry_points.select(group="console_scripts")
    print("installs the command:", "tilebatch" in scripts.names)
    for function, names in PARAMETERS.items():
        parameters = inspect.signature(function).parameters
        for name, parameter in parameters.items():
            if name not in names and parameter.default is parameter.empty:
                print(f"{function.__name__} has the new required parameter {name}")
        for name in names:
            parameter = parameters[name]
            if name in REQUIRED:
                parameter = parameter.replace(default=parameter.empty)
            kind = parameter.kind.name
            if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
                kind += f" {list(parameters).index(name)}"
            print(f"{function.__name__}: {parameter.replace(annotation=parameter.empty)}, {kind}")


def show(call: str) -> None:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = described(eval(call, dict(NAMES)), call)
        except Exception as error:  # noqa: BLE001
            result = f"raises {type(error).__name__}"
            print(f"{call}: {error}", file=sys.stderr)
    for warning in caught:
        result += f", with a {warning.category.__name__}"
        print(f"{call}: {warning.message}", file=sys.stderr)
    print(f"{call} => {result}")


def described(value: Any, call: str) -> str:  # noqa: ANN401
    """Shows a value with its exact types, in a way that does not depend on NumPy's version."""
    if isinstance(value, np.ndarray | np.generic):
        writable = ", writable" if value.flags.writeable else ""
        return f"{value.dtype} array {value.shape}{writable}: {value.tolist()}"
    if isinstance(value, tilebatch.Checked):
        verdict, moves, gap, detail = value
        print(f"{call}: {detail}", file=sys.stderr)
        return f"Checked({verdict!r}, {moves!r}, {gap!r}, {detail and 'a detail'!r})"
    if isinstance(value, list):
        return f"[{', '.join(described(item, call) for item in value)}]"
    return repr(value)


if __name__ == "__main__":
    main()
