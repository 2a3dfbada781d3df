"""Compares the current build with the latest release: `python3 .ci/compatibility`.

The commands are in `cases/`, whose syntax `templates.py` describes. Differences that are meant
are in `exceptions.txt`. The programs that use the Rust and Python APIs are in `programs/`.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import apis
import builds
import commands
import flags
import listings
import report
import resume_files
import table_caches
from sandbox import Sandbox


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog=".ci/compatibility", description=__doc__)
    add = parser.add_argument
    add("--release", type=Path, metavar="BINARY", help="use this instead of building the release")
    add("--current", type=Path, metavar="BINARY", help="use this instead of building the checkout")
    add("--library", type=Path, metavar="RLIB", help="with --current: a debug libtilebatch.rlib")
    add("--python", type=Path, metavar="PYTHON", help="one with the current package and pyspark")
    add("--record", action="store_true", help="at a new release: record what the programs print")
    add("--messages", action="store_true", help="compare standard error too")
    add("--data", type=Path, metavar="DIR", help="also solve and check the files in this folder")
    add("--only", default="", metavar="TEXT", help="run only the checks with this in their name")
    arguments = parser.parse_args()
    for path in [arguments.release, arguments.current, arguments.library, arguments.python]:
        if path and not path.is_file():
            parser.error(f"{path} is not a file")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    exceptions = report.read_exceptions()
    current, rlib = arguments.current, arguments.library
    if not current:
        current, rlib = builds.build_current()
    # The release comes second, since it reuses the dependencies that the checkout has compiled.
    release = arguments.release or builds.build_release()
    programs = apis.programs(rlib, arguments.python)
    data = arguments.data
    if data and not data.is_dir():
        print(f"skipped: there is no folder {data}")
        data = None

    with tempfile.TemporaryDirectory() as root:
        sandbox = Sandbox(Path(root), release, current, data)
        if arguments.record:
            apis.record(sandbox, programs)
            return 0
        # The slow checks come first, so that no core waits for one of them at the end.
        checks = table_caches.checks(sandbox, release) + resume_files.checks(sandbox)
        checks += apis.checks(sandbox, programs, arguments.messages)
        cases = commands.read_cases(listings.collect(sandbox))
        checks += flags.checks(sandbox, cases)
        checks += commands.checks(sandbox, cases, arguments.messages)
        if not data:
            exceptions = {name for name in exceptions if " data/" not in name}
        checks = [check for check in checks if arguments.only in check.name]
        exceptions = {name for name in exceptions if arguments.only in name}
        return 0 if report.run(checks, exceptions) else 1


if __name__ == "__main__":
    sys.exit(main())
