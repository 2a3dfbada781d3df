"""Checks that the current build finishes a run in which the release was killed.

`earlier/checkpoints.json` has the checkpoints of runs in which the release 0a3a7de was killed. The
current build must finish those too.
"""

import json
import shutil
import time
import zlib
from functools import partial
from pathlib import Path
from typing import Any

from commands import SPEED, content
from differences import require_same
from report import Check, Mismatch
from sandbox import TIMEOUT_SECONDS, Sandbox

# The release saves four times a second, and these take it several seconds with `--engine bfs`.
BOARDS = "tilebatch generate -c 200000 --seed 1 --unsolvable-share 0.1"

# Each has a command that makes the input, the arguments of `solve`, and the output's name. The
# checkpoint records the flags that shape the output, so between them these use every such flag.
RUNS = [
    (f"{BOARDS} -o in", "in", "out.csv"),
    (
        f"printf 'id,board,moves\\n1,oops,0\\n2,123456708,1\\n' >first; {BOARDS} -o in.gz",
        "first in.gz --keep-going --with path,status --notation tile --unsolvable none",
        "out.csv.gz",
    ),
    (
        f"{BOARDS} --goal first --blank b -o in",
        (
            "in --goal first --size 3x3 --blank b --select board --from csv --delimiter , --headers"
            " --encoding windows-1252 --verbatim --time-limit 100 --to jsonl --shard 2/2"
        ),
        "out",
    ),
    (f"{BOARDS} --to lines | sed 's/$/\\n123456780/' >in", "in --pairs", "out.tsv"),
    (
        f"{BOARDS} --to lines | sed 's/$/,123456780/' >in",
        "in --no-headers --select 1 --goal-column 2 --to paths",
        "out",
    ),
]

EARLIER_RUNS = Path(__file__).parent / "earlier" / "checkpoints.json"


def checks(sandbox: Sandbox) -> list[Check]:
    interrupted = [
        Check(f"resume: {arguments} -o {output}", partial(resume, sandbox, make, arguments, output))
        for make, arguments, output in RUNS
    ]
    earlier = [
        Check(f"resume an earlier release's: {run['arguments']}", partial(resume, sandbox, **run))
        for run in json.loads(EARLIER_RUNS.read_bytes())
    ]
    return interrupted + earlier


def resume(
    sandbox: Sandbox,
    make_input: str,
    arguments: str,
    output: str,
    checkpoint: dict[str, Any] | None = None,
) -> None:
    solve = f"tilebatch solve {arguments} --summary"
    resumable = f"{solve} -o {output} --resume"
    with sandbox.folder() as folder:
        sandbox.release.output(make_input, folder)
        unbroken = sandbox.release.run(f"{solve} -o whole-{output}", folder)
        if checkpoint:
            restore(checkpoint, folder, output)
        else:
            interrupt(sandbox, f"{resumable} --engine bfs -j 1", folder, output)
        marked = Path(shutil.copytree(folder, folder / "marked", symlinks=True))

        resumed = sandbox.current.run(resumable, folder)
        if resumed.returncode != unbroken.returncode:
            raise Mismatch(f"exit code {resumed.returncode}\n{resumed.stderr.decode()}")
        require_same(
            {"output": content(folder / f"whole-{output}"), "summary": summary(unbroken.stderr)},
            {"output": content(folder / output), "summary": summary(resumed.stderr)},
        )
        if list(folder.glob("*.tilebatch-*")):
            raise Mismatch("The finished run has left its progress files behind.")

        # Starting over gives the same output too, but it would lose a mark in the saved rows.
        mark_saved_rows(marked, output)
        sandbox.current.run(resumable, marked)
        if not content(marked / output).removeprefix(b"(gzip)\n").startswith(b"~"):
            raise Mismatch("The current build has started over instead of resuming.")


def interrupt(sandbox: Sandbox, command: str, folder: Path, output: str) -> None:
    """Kills the release as soon as it has saved some rows of its last input."""
    checkpoint = folder / f"{output}.tilebatch-resume"
    deadline = time.monotonic() + TIMEOUT_SECONDS
    with sandbox.release.start(command, folder) as process:
        while process.poll() is None and time.monotonic() < deadline:
            if has_progress(checkpoint):
                break
            time.sleep(0.01)
        process.kill()
    if not has_progress(checkpoint):
        raise RuntimeError("the release ended without leaving a checkpoint")


def restore(checkpoint: dict[str, Any], folder: Path, output: str) -> None:
    """Recreates a run's progress files. The checkpoint's checksum vouches for the saved rows."""
    rows = (folder / f"whole-{output}").read_bytes()[: checkpoint["output"]["bytes"]]
    (folder / f"{output}.tilebatch-partial").write_bytes(rows)
    (folder / f"{output}.tilebatch-resume").write_text(json.dumps(checkpoint))


def has_progress(checkpoint: Path) -> bool:
    try:
        return bool(json.loads(checkpoint.read_bytes())["tally"]["solved"] > 1)
    except FileNotFoundError:
        return False


def mark_saved_rows(folder: Path, output: str) -> None:
    rows_path = folder / f"{output}.tilebatch-partial"
    rows = b"~" + rows_path.read_bytes()[1:]
    rows_path.write_bytes(rows)
    checkpoint_path = folder / f"{output}.tilebatch-resume"
    checkpoint = json.loads(checkpoint_path.read_bytes())
    checkpoint["output"]["crc32"] = zlib.crc32(rows[: checkpoint["output"]["bytes"]])
    checkpoint_path.write_text(json.dumps(checkpoint))


def summary(messages: bytes) -> bytes:
    """Returns the counts of `--summary`, which include the rows from before the interruption."""
    return SPEED.split(messages[messages.find(b"boards     ") :])[0]
