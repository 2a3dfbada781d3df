"""Checks that every command, flag and value in the release's manual is still accepted.

It also checks that the cases leave out none of the flags, since acceptance says nothing of results.
The manual is read in place of `--help`, which leaves out the less common flags.
"""

import re
from functools import partial

from report import Check, Mismatch
from sandbox import Sandbox

OPTION = re.compile(r"(?:(-\w), )?(--[a-z-]+)(?: <([^>]+)>)?|<[A-Z]+>")
# These are for the placeholders that do not take the value 1.
SAMPLE_VALUES = {"RxC": "3x3", "K/N": "1/2", "CHAR": ",", "NAME": "utf-8", "GOAL": "last"}


def checks(sandbox: Sandbox, cases: list[str]) -> list[Check]:
    manual = sandbox.release.output("tilebatch man", sandbox.root).decode()
    found = [Check("the cases use every flag", partial(require_cases, manual, cases))]
    for command, section in command_sections(manual):
        for arguments in ["", *listed_arguments(section)]:
            # The help comes last, so the arguments are parsed but nothing is run.
            line = " ".join([*command.split(), *arguments.split(), "--help"])
            found.append(Check(line, partial(require_accepted, sandbox, line)))
    return found


def command_sections(manual: str) -> list[tuple[str, str]]:
    """Returns each command with its part of the manual, without fonts and escaped dashes."""
    text = re.sub(r"\\f[BIR]", "", manual).replace("\\-", "-")
    _, *parts = re.split(r'^\.SH "(TILEBATCH.*)"$', text, flags=re.MULTILINE)
    if not parts:
        raise Mismatch("the release's manual has no section for any command")
    return list(zip(map(str.lower, parts[::2]), parts[1::2], strict=True))


def listed_arguments(section: str) -> list[str]:
    arguments = []
    for paragraph in section.split("\n.TP\n")[1:]:
        option = OPTION.match(paragraph)
        if not option:
            continue
        short, long, placeholder = option.groups()
        values = re.findall(r"^\.IP .*\n([a-z-]+)(?::|$)", paragraph, re.MULTILINE)
        if not long:
            arguments += values
            continue
        if not values:
            values = [SAMPLE_VALUES.get(placeholder, "1") if placeholder else ""]
        arguments += [f"{flag} {value}" for flag in (short, long) if flag for value in values]
    return arguments


def require_cases(manual: str, cases: list[str]) -> None:
    used = {word for case in cases for word in re.findall(r"(?<![\w-])--?[a-z][a-z-]*", case)}
    unused = set()
    for _, section in command_sections(manual):
        for paragraph in section.split("\n.TP\n")[1:]:
            option = OPTION.match(paragraph)
            if option and option[2] and used.isdisjoint([option[1], option[2]]):
                unused.add(option[2])
    if unused:
        raise Mismatch(f"No case uses {', '.join(sorted(unused))}.")


def require_accepted(sandbox: Sandbox, line: str) -> None:
    current = sandbox.current.run(line, sandbox.root)
    if current.returncode != 0 or not current.stdout:
        raise Mismatch(f"exit code {current.returncode}\n{current.stderr.decode(errors='replace')}")
