"""Checks that imports point one way.

- In `lib.rs` and in each folder in LAYERED, a module uses only those that are declared before it.
- No file imports itself by way of others.
- Only `app` names a flag, and only `app/cli` uses clap.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"
LAYERED = [(), ("puzzle",), ("syntax",), ("app",), ("app", "grading")]
# After a quote, two dashes start a property of a style sheet.
FLAG = re.compile(r'(?<![\w-])(?<!\\")--[a-z]{2,}\b')

ItemPath = tuple[str, ...]


def module_of(file: Path) -> ItemPath:
    parts = file.relative_to(SOURCE).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib") else parts


def code_of(file: Path) -> str:
    """The file without its comments and its unit tests."""
    code = file.read_text().split("#[cfg(test)]\nmod tests")[0]
    return re.sub(r"^\s*//.*", "", code, flags=re.MULTILINE)


def expand(tree: str) -> Iterator[ItemPath]:
    """Turns `a::{b, c::d}` into its paths."""
    group = re.search(r"([\w:]*)\{([^{}]*)\}", tree)
    while group:
        items = [group[1] + item.strip() for item in group[2].split(",") if item.strip()]
        tree = tree[: group.start()] + ",".join(items) + tree[group.end() :]
        group = re.search(r"([\w:]*)\{([^{}]*)\}", tree)
    for path in tree.split(","):
        yield tuple(part for part in path.split(" as ")[0].strip().split("::") if part != "self")


class Source:
    def __init__(self) -> None:
        files = [file for file in SOURCE.rglob("*.rs") if file != SOURCE / "main.rs"]
        self.files = {module_of(file): file for file in files}
        self.imports = {module: list(self.paths_in(module)) for module in self.files}

    def paths_in(self, module: ItemPath) -> Iterator[ItemPath]:
        """The crate's own items that a module names, from the crate's root."""
        code = code_of(self.files[module])
        trees = re.findall(r"^(?:pub(?:\(\w+\))? )?use ([^;]+);", code, flags=re.MULTILINE)
        trees += re.findall(r"(?<!use )\bcrate(?:::\w+)+", code)
        for tree in trees:
            for path in expand(tree):
                if path[0] == "crate":
                    yield path[1:]
                elif path[0] == "super":
                    levels = path.count("super")
                    yield module[:-levels] + path[levels:]
                elif module + path[:1] in self.files:
                    yield module + path

    def home_of(self, path: ItemPath) -> ItemPath:
        """The module that defines an item, behind any that only pass it on."""
        module = path
        while module not in self.files:
            module = module[:-1]
        name = path[len(module) : len(module) + 1]
        for passed_on in self.imports[module]:
            if name and passed_on[-1:] == name:
                return self.home_of(passed_on)
        return module

    def uses(self, module: ItemPath) -> set[ItemPath]:
        return {self.home_of(path) for path in self.imports[module]} - {module}


def upward_imports(source: Source, parent: ItemPath) -> Iterator[str]:
    """Finds the imports among the children of `parent` that go against their declared order."""
    order = re.findall(r"^(?:pub )?mod (\w+);", code_of(source.files[parent]), flags=re.MULTILINE)

    def rank(module: ItemPath) -> int | None:
        if module[: len(parent)] != parent:
            return None
        return len(order) if module == parent else order.index(module[len(parent)])

    for module, file in source.files.items():
        for used in source.uses(module):
            own_rank, used_rank = rank(module), rank(used)
            if own_rank is not None and used_rank is not None and used_rank > own_rank:
                name = file.relative_to(SOURCE.parent)
                yield f"{name} uses {'::'.join(used) or 'lib.rs'}, which comes after it"


def faults(source: Source) -> Iterator[str]:
    for parent in LAYERED:
        yield from upward_imports(source, parent)

    for module, file in source.files.items():
        name = file.relative_to(SOURCE.parent)
        if module[:1] != ("app",) and (flag := FLAG.search(file.read_text())):
            yield f"{name} names the flag {flag[0]}"
        if module[:2] != ("app", "cli") and "clap::" in code_of(file):
            yield f"{name} uses clap"

    try:
        graph = {module: source.uses(module) for module in source.files}
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield "a circle of imports: " + ", ".join("::".join(step) for step in error.args[1])


if __name__ == "__main__":
    found = list(faults(Source()))
    print("\n".join(found) or "imports point one way")
    sys.exit(1 if found else 0)
