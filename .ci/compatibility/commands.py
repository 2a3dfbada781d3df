"""Runs each case of `cases/*.txt` with both builds, and compares all that it leaves behind.

A case is a bash command. It runs in an empty folder with links to `fixtures` and `inputs`.
`tilebatch` is each build in turn, while `release` is the release both times, which lets a case
write a file with one build and read it with the other.
"""

import gzip
import os
import re
import zlib
from functools import partial
from pathlib import Path

import templates
from differences import require_same
from report import Check
from sandbox import Build, Sandbox

SPEED = re.compile(rb"[0-9.]+ s, [0-9]+ boards per second")
JUNIT_TIME = re.compile(rb'(<testcase [^>]* time=")[0-9.]+')
GZIP_MAGIC = b"\x1f\x8b"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def read_cases(listings: dict[str, list[str]]) -> list[str]:
    commands: list[str] = []
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt")):
        for lines in templates.read_entries(path):
            commands += templates.expand(" ".join(lines), listings)
    return list(dict.fromkeys(commands))


def checks(sandbox: Sandbox, cases: list[str], with_messages: bool) -> list[Check]:
    return [Check(case, partial(compare, sandbox, case, with_messages)) for case in cases]


def compare(sandbox: Sandbox, command: str, with_messages: bool) -> None:
    release = observe(sandbox, sandbox.release, command)
    # A mistyped case fails alike with both builds, and so would pass without testing anything.
    if re.search(rb"^bash: ", release["standard error"], re.MULTILINE):
        raise RuntimeError(release["standard error"].decode(errors="replace"))
    current = observe(sandbox, sandbox.current, command)
    if not with_messages:
        del release["standard error"], current["standard error"]
    require_same(release, current)


def observe(sandbox: Sandbox, build: Build, command: str) -> dict[str, bytes]:
    with sandbox.folder() as folder:
        result = build.run(command, folder)
        return {
            "exit code": b"%d\n" % result.returncode,
            "standard output": JUNIT_TIME.sub(rb"\1(the time)", result.stdout),
            "standard error": SPEED.sub(b"(the speed)", result.stderr),
            **files_in(folder),
        }


def files_in(folder: Path) -> dict[str, bytes]:
    files = {}
    for parent, folders, names in os.walk(folder):
        for name in folders + names:
            path = Path(parent, name)
            shown = path.relative_to(folder)
            if path.is_symlink():
                files[f"link {shown}"] = os.fsencode(os.readlink(path))
            elif path.is_file():
                files[f"file {shown}"] = content(path)
                files[f"mode of {shown}"] = b"%o\n" % path.stat().st_mode
            else:
                files[f"folder or device {shown}"] = b""
    return files


def content(path: Path) -> bytes:
    """Returns a file's bytes, less those that a newer compressor or design is free to change."""
    stored = path.read_bytes()
    if stored.lower().startswith(b"<!doctype html>"):
        return b"(a page for people to read)\n"
    if stored.startswith(GZIP_MAGIC):
        try:
            return b"(gzip)\n" + gzip.decompress(stored)
        except (OSError, EOFError, zlib.error):
            return stored
    # Python has no zstd before 3.14, so the cases read such files back with the release.
    return b"(zstd)\n" if stored.startswith(ZSTD_MAGIC) else stored
