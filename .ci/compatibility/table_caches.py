"""Checks that the current build takes up the tables that the release has built.

`earlier/tables.json` has the SHA-256 of each table that the release 0a3a7de builds. The latest
release must build the same bytes, so that the checks hold for that one's caches too.
"""

import hashlib
import json
import re
import shlex
import shutil
from functools import partial
from pathlib import Path

from builds import KEPT_BETWEEN_RUNS
from differences import require_same
from report import Check, Mismatch
from sandbox import Sandbox

# Each has the flags that choose the tables, and a depth at which a wrong entry would show.
CACHES = [
    ("--size 5x5 --tier large", 50),
    ("--size 4x4 --tier large", 44),
    ("--size 3x4", 36),
    ("--size 4x4 --tier medium --goal first", 40),
    ("--size 4x4 --tier small", 36),
    ("--size 4x4 --tier small --goal spiral", 36),
    ("--size 2x7 --tier medium", 36),
    ("--size 2x8 --tier small", 36),
    ("--size 3x5 --tier small", 36),
    ("--size 5x3 --tier small --goal spiral", 36),
    ("--size 3x6 --tier small", 30),
    ("--size 4x5 --tier small", 30),
]

# The tables that `tables build` adds to the release's, so that they serve the other goals too.
ADDED = {
    "--size 4x4 --tier large": {
        "4x4-blank1-tiles00000fd.v1.table",
        "4x4-blank4-tiles00000ef.v1.table",
        "4x4-blank5-tiles00000df.v1.table",
    }
}

EARLIER_TABLES = Path(__file__).parent / "earlier" / "tables.json"


def checks(sandbox: Sandbox, release: Path) -> list[Check]:
    # Building the large tables would take a third of every run, so each binary's are kept.
    kept = KEPT_BETWEEN_RUNS / f"tables-{sha256(release)[:12]}"
    earlier = json.loads(EARLIER_TABLES.read_bytes())
    if unchecked := earlier.keys() - dict(CACHES).keys():
        raise ValueError(f"CACHES lacks the earlier release's {sorted(unchecked)}")
    return [
        Check(
            f"table cache: {flags}",
            partial(use_cache, sandbox, kept, flags, depth, earlier.get(flags, {})),
        )
        for flags, depth in CACHES
    ]


def use_cache(
    sandbox: Sandbox, kept: Path, flags: str, depth: int, earlier: dict[str, str]
) -> None:
    engine = "ida" if "--tier" in flags else "table"
    search = f"{flags} --engine {engine} --cache-dir tables"
    solve = f"tilebatch solve boards {search} --with path"
    with sandbox.folder() as folder:
        built = kept / "-".join(re.findall(r"\w+", flags))
        sandbox.release.output(
            f"tilebatch tables build {flags} --cache-dir {shlex.quote(str(built))}", folder
        )
        for name, digest in earlier.items():
            if sha256(built / name) != digest:
                raise Mismatch(f"The release's {name} is not the earlier release's.")
        shutil.copytree(built, folder / "tables")
        sandbox.release.output(
            f"tilebatch generate {search} -c 8 --seed 1 --depth {depth} --to lines -o boards",
            folder,
        )
        commands = [
            "tilebatch tables verify --cache-dir tables",
            solve,
            f"tilebatch tables build {flags} --cache-dir tables",
        ]
        release = {command: sandbox.release.output(command, folder) for command in commands}
        before = identities(folder / "tables")
        current = {command: sandbox.current.output(command, folder) for command in commands}
        require_same(release, current)
        after = identities(folder / "tables")
        if {name: after[name] for name in after.keys() - ADDED.get(flags, set())} != before:
            raise Mismatch("The current build has rebuilt, added or removed a table.")

        # A build that ignored the cache would have passed so far. One that reads it notices damage.
        if "--tier small" in flags:
            table = min((folder / "tables").iterdir())
            whole = table.read_bytes()
            table.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
            sandbox.current.output(solve, folder)
            if table.read_bytes() != whole:
                raise Mismatch(f"The current build has not restored a damaged {table.name}.")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def identities(folder: Path) -> dict[str, tuple[int, int]]:
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.iterdir()}
