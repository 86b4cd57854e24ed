"""Says what each line of a Markdown text is: prose, code, a comment, front matter or an import."""

import re
from collections.abc import Sequence
from typing import Literal

Role = Literal["text", "import", "fence", "code", "comment", "front-matter"]

_OPENING_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_IMPORT_LINE = re.compile(r"(?:[-*] +)?@(\S+)")


def import_on(line: str) -> str | None:
    """The path, if the line does nothing but import one."""
    found = _IMPORT_LINE.fullmatch(line.strip())
    return found[1] if found else None


def opening_fence(line: str) -> str:
    """The backticks or tildes with which the line opens a code block, if it does."""
    found = _OPENING_FENCE.match(line.lstrip())
    return found[0] if found else ""


def closes_fence(line: str, fence: str) -> bool:
    return line.strip().startswith(fence) and not line.strip().strip(fence[0])


def line_roles(lines: Sequence[str], *, must_close: bool = False) -> list[Role]:
    """A code block or comment that is never closed runs to the end, or with `must_close` is ordinary text."""
    roles: list[Role] = ["front-matter"] * _front_matter_lines(lines)
    while len(roles) < len(lines):
        line, rest = lines[len(roles)], range(len(roles), len(lines))
        if fence := opening_fence(line):
            end = next((index for index in rest[1:] if closes_fence(lines[index], fence)), None)
            block: list[Role] = ["fence"]
            block += ["fence" if index == end else "code" for index in rest[1 : end and end - rest.start + 1]]
        elif line.lstrip().startswith("<!--"):
            end = next((index for index in rest if "-->" in lines[index]), None)
            block = ["comment"] * (len(rest) if end is None else end - rest.start + 1)
        else:
            roles.append("import" if import_on(line) else "text")
            continue
        roles += ["text"] * len(rest) if must_close and end is None else block
    return roles


def _front_matter_lines(lines: Sequence[str]) -> int:
    if not lines or lines[0].removeprefix("\ufeff").rstrip() != "---":
        return 0
    return next((number for number, line in enumerate(lines[1:], 2) if line.rstrip() == "---"), 0)
