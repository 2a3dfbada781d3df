"""Runs the programs in `programs/`, which use the release's Rust and Python APIs.

What they print with the release is recorded beside them, which saves building its Python package.
"""

import shlex
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from builds import RELEASE_COMMIT, REPOSITORY
from differences import require_same
from report import Check, Mismatch
from sandbox import Sandbox

PROGRAMS = Path(__file__).resolve().parent / "programs"
SUFFIXES = {"standard output": ".out", "standard error": ".err"}

# Makes a program ready in a folder, and returns the command that runs it there.
Prepare = Callable[[Path], str]


def programs(rlib: Path | None, python: Path | None) -> dict[str, Prepare]:
    """Returns the programs that can be run with these, by name, and says which cannot."""
    found: dict[str, Prepare] = {}
    if rlib:
        found["library"] = partial(compile_library_program, rlib.resolve())
    else:
        print("skipped: with --current, the check of the Rust API needs --library")
    if python:
        # Resolving the link to an interpreter would lead out of its virtual environment.
        command = shlex.join([str(python.absolute()), str(PROGRAMS / "package.py")])
        found["package"] = lambda _: command
    else:
        print("skipped: the check of the Python API needs --python")
    return found


def checks(sandbox: Sandbox, found: dict[str, Prepare], with_messages: bool) -> list[Check]:
    streams = list(SUFFIXES) if with_messages else ["standard output"]
    return [
        Check(f"API: {name}", partial(compare, sandbox, name, prepare, streams))
        for name, prepare in found.items()
    ]


def compare(sandbox: Sandbox, name: str, prepare: Prepare, streams: list[str]) -> None:
    printed = observe(sandbox, prepare)
    require_same(
        {stream: (PROGRAMS / (name + SUFFIXES[stream])).read_bytes() for stream in streams},
        {stream: printed[stream] for stream in streams},
    )


def record(sandbox: Sandbox, found: dict[str, Prepare]) -> None:
    compared = ["git", "diff", "--quiet", RELEASE_COMMIT, "--", "src", "python"]
    if subprocess.run(compared, cwd=REPOSITORY, check=False).returncode != 0:
        sys.exit(f"Only the release may be recorded, and the source differs from {RELEASE_COMMIT}.")
    for name, prepare in found.items():
        for stream, printed in observe(sandbox, prepare).items():
            (PROGRAMS / (name + SUFFIXES[stream])).write_bytes(printed)
        print(f"recorded: {name}")


def observe(sandbox: Sandbox, prepare: Prepare) -> dict[str, bytes]:
    with sandbox.folder() as folder:
        result = sandbox.current.run(prepare(folder), folder)
    if result.returncode != 0:
        said = result.stderr[-2000:].decode(errors="replace")
        raise Mismatch(f"The program exits with {result.returncode}:\n{said}")
    return {"standard output": result.stdout, "standard error": result.stderr}


def compile_library_program(rlib: Path, folder: Path) -> str:
    # `cargo build` links the library into the folder above its dependencies; `cargo test` does not.
    dependencies = rlib.parent if rlib.parent.name == "deps" else rlib.parent / "deps"
    command = ["rustc", "--edition=2024", str(PROGRAMS / "library.rs"), "--out-dir", str(folder)]
    command += ["--extern", f"tilebatch={rlib}", "-L", f"dependency={dependencies}"]
    # Run in the checkout, rustc is the same toolchain that cargo has used.
    rustc = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, check=False)
    if rustc.returncode != 0:
        raise Mismatch(rustc.stderr)
    return "./library"
