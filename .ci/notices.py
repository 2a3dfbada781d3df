"""Prints the notices that the BSD code in a binary asks for. They belong in the file NOTICES."""

import json
import subprocess
from pathlib import Path

HEADING = "The tilebatch command and its Python package include code under these BSD licences."
# Every BSD licence has these words.
BSD_WORDS = "Redistribution and use in source and binary forms"


def main() -> None:
    command = ["cargo", "metadata", "--locked", "--format-version", "1"]
    metadata = subprocess.check_output([*command, "--manifest-path", "python/Cargo.toml"])
    print(HEADING)
    for package in json.loads(metadata)["packages"]:
        if "BSD" not in (package["license"] or ""):
            continue
        folder = Path(package["manifest_path"]).parent
        for file in sorted(folder.rglob("LICENSE*")):
            text = file.read_text(encoding="utf-8")
            if BSD_WORDS in text:
                print(f"\n==== {package['name']}: {file.relative_to(folder)}\n\n{text.strip()}")


if __name__ == "__main__":
    main()
