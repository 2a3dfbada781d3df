"""Builds the release from git history, and the current code from the checkout.

Run as a script, it prints the path of the release's binary, built as users build it.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

RELEASE_COMMIT = "eca295a"
REPOSITORY = Path(__file__).resolve().parents[2]
TARGET = REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target")
KEPT_BETWEEN_RUNS = TARGET / "compatibility"


def build_release(optimised: bool = False) -> Path:
    """Returns the release's binary, which is kept under `target` between runs."""
    profile = "release" if optimised else "debug"
    binary = KEPT_BETWEEN_RUNS / f"tilebatch-{RELEASE_COMMIT}-{profile}"
    if binary.exists():
        return binary
    archive = subprocess.run(
        ["git", "archive", RELEASE_COMMIT], cwd=REPOSITORY, capture_output=True, check=False
    )
    if archive.returncode != 0:
        sys.exit(
            f"The release, commit {RELEASE_COMMIT}, is not in this clone. Fetch the history with"
            " `git fetch --unshallow`, or pass the release's binary with --release."
        )
    print(f"building the release, commit {RELEASE_COMMIT}", file=sys.stderr)
    binary.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=binary.parent) as folder:
        source = Path(folder)
        subprocess.run(["tar", "-x"], cwd=source, input=archive.stdout, check=True)
        # Without a workspace of its own, cargo would look for one in the checkout around it.
        with (source / "Cargo.toml").open("a") as manifest:
            manifest.write("\n[workspace]\n")
        # In a shared target folder, cargo could take one version's files for the other's.
        copy_dependencies(TARGET / profile, source / "target" / profile)
        flags = ["--target-dir", "target", *(["--release"] if optimised else [])]
        built, _ = run_cargo(source, "build", *flags)
        shutil.move(built, binary)
    return binary


def copy_dependencies(built: Path, target: Path) -> None:
    """Copies the dependencies that the checkout has compiled, so that cargo can reuse them."""
    own_files = shutil.ignore_patterns("*tilebatch*", "*_native*", "suite-*", "ratios-*")
    for name in [".fingerprint", "build", "deps"]:
        if (built / name).is_dir():
            shutil.copytree(built / name, target / name, ignore=own_files)


def build_current() -> tuple[Path, Path]:
    """Returns the checkout's binary and library."""
    # These are the files that the tests use. `cargo build` would compile the crate once more.
    return run_cargo(REPOSITORY, "test", "--no-run", "--test", "suite")


def run_cargo(package: Path, *arguments: str) -> tuple[Path, Path]:
    """Returns the binary and the library that this cargo command builds."""
    flags = ["--quiet", "--locked", "--message-format=json-render-diagnostics"]
    command = ["cargo", *arguments, *flags]
    cargo = subprocess.run(command, cwd=package, stdout=subprocess.PIPE, check=False)
    if cargo.returncode != 0:
        sys.exit(f"The package in {package} does not build.")
    messages = map(json.loads, cargo.stdout.splitlines())
    files = [Path(name) for message in messages for name in message.get("filenames", [])]
    binary = next(file for file in files if file.name == "tilebatch")
    return binary, next(file for file in files if file.match("libtilebatch*.rlib"))


if __name__ == "__main__":
    print(build_release(optimised=True))
