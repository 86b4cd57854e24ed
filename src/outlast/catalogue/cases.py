"""Cases: small projects with canaries (unique tokens), and when a real harness was seen to send each one."""

import datetime
import hashlib
import re
import string
from collections.abc import Iterable, Mapping
from typing import Literal

import attrs

from outlast.catalogue.fields import ID_PATTERN, key
from outlast.catalogue.model import Catalogue
from outlast.catalogue.source import case_files, read_table
from outlast.catalogue.structure import structure
from outlast.catalogue.versions import VERSION_PATTERN

CHECKPOINTS = ("start", "touched", "compacted", "retouched")

Compaction = Literal["manual", "auto", "resume"]

PLACEHOLDER = re.compile(
    r"\{\{(?:(?P<canary>[Y.?]{4})|(?P<style>pad|words) (?P<pad>\d{1,7})|lines (?P<lines>\d{1,5})|ROOT)\}\}"
)
_FILLER = "Keep functions short and name things for what they do.\n"
_DIGITS = string.digits + string.ascii_letters
_WORD = "word "
_SHORT_LINE = "- A note.\n"


@attrs.frozen(kw_only=True)
class Case:
    """One layout and one session, kept in `catalogue/HARNESS/cases/NAME.toml`.

    Paths are relative to a folder that holds `home/`, `repo/` and `system/`, whose `etc/` stands for `/etc`.
    In a file, `{{YY.Y}}` is an 11-byte canary with its presence at start, touched, compacted and retouched (`?` where
    not observed), `{{pad N}}` is N bytes of filler, `{{words N}}` the same on one line, `{{lines N}}` is N short
    lines, and `{{ROOT}}` is that folder.
    """

    id: str = key("`HARNESS/NAME`.", pattern=ID_PATTERN)
    version: str = key("The release that was measured.", pattern=VERSION_PATTERN)
    date: datetime.date = key("When it was measured.")
    setup: str | None = key("How the probe ran the harness: its mode, endpoint and model.", None)
    compaction: Compaction = key("How the compaction came about.", "manual")
    git: bool = key("Whether `repo/` is a git repository.", True)
    ignores_case: bool = key("Whether the disk ignores letter case. The probe sets it.", False)
    cwd: str = key("Where the agent starts.", "repo")
    environment: dict[str, str] = key("Variables that the user has set. `{{ROOT}}` is filled in.", attrs.Factory(dict))
    arguments: tuple[str, ...] = key("What the user adds to the harness's command line, likewise.", ())
    approve_hooks: bool = key("Whether the user approves every hook, where the harness asks.", False)
    subagent: str | None = key(
        "A subagent that the agent starts, and that does the reads. The first two marks are then about its requests, "
        "and the last two are `?`.",
        None,
    )
    read: tuple[str, ...] = key("Files that the agent reads.", ())
    skills: tuple[str, ...] = key("Skills that it invokes, before the reads.", ())
    files: dict[str, str] = key("Path to text. Later files are newer.")
    symlinks: dict[str, str] = key("Path to target.", attrs.Factory(dict))
    not_executable: tuple[str, ...] = key("Files that start with `#!` and yet have no execute bit.", ())
    places: tuple[str, ...] = key("From `probe --trace`: the paths that the harness looked for.", ())

    @property
    def harness(self) -> str:
        return self.id.partition("/")[0]

    def variables(self, root: str) -> dict[str, str]:
        return {name: value.replace("{{ROOT}}", root) for name, value in self.environment.items()}

    def command_line(self, root: str) -> tuple[str, ...]:
        return tuple(argument.replace("{{ROOT}}", root) for argument in self.arguments)


@attrs.frozen
class Canary:
    """A unique token in a file, `offset` bytes in. `expected` has `Y`, `.` or `?` for each checkpoint."""

    token: str
    path: str
    offset: int
    expected: str

    def agrees(self, seen: str) -> bool:
        return marks_agree(self.expected, seen)


@attrs.frozen
class Layout:
    """A case's files with their placeholders expanded, oldest first."""

    files: dict[str, bytes]
    canaries: tuple[Canary, ...]


def marks(present: Iterable[bool | None]) -> str:
    """Presence at the checkpoints, as a case spells it."""
    return "".join({True: "Y", False: ".", None: "?"}[value] for value in present)


def marks_agree(one: str, other: str) -> bool:
    return all(a == b or "?" in (a, b) for a, b in zip(one, other, strict=True))


def marks_in_words(seen: str) -> str:
    return ", ".join(name for name, mark in zip(CHECKPOINTS, seen, strict=True) if mark == "Y") or "never"


def canary_token(path: str, position: int) -> str:
    """In base 62, because six hexadecimal digits would collide in one large repository out of three."""
    digest = hashlib.sha256(f"{path}:{position}".encode(errors="replace")).digest()
    return "CNRY-" + "".join(_DIGITS[byte % len(_DIGITS)] for byte in digest[:6])


def expand(case: Case, root: str) -> Layout:
    files: dict[str, bytes] = {}
    canaries: list[Canary] = []
    for path, template in case.files.items():
        content, done = bytearray(), 0
        for found in PLACEHOLDER.finditer(template):
            content += template[done : found.start()].encode()
            done = found.end()
            if found["canary"]:
                canaries.append(Canary(canary_token(path, found.start()), path, len(content), found["canary"]))
                content += canaries[-1].token.encode()
            else:
                content += _generated(found, root).encode()
        files[path] = bytes(content) + template[done:].encode()
    return Layout(files, tuple(canaries))


def _generated(placeholder: re.Match[str], root: str) -> str:
    if placeholder["pad"]:
        size, filler = int(placeholder["pad"]), _FILLER if placeholder["style"] == "pad" else _WORD
        return (filler * (size // len(filler) + 1))[:size]
    return _SHORT_LINE * int(placeholder["lines"]) if placeholder["lines"] else root


def with_observations(case: Case, seen: Mapping[str, str]) -> Case:
    """The case with each canary's marks replaced by those seen for its token."""

    def observed(path: str, template: str) -> str:
        return PLACEHOLDER.sub(
            lambda found: "{{" + seen[canary_token(path, found.start())] + "}}" if found["canary"] else found[0],
            template,
        )

    return attrs.evolve(case, files={path: observed(path, template) for path, template in case.files.items()})


def load_cases(catalogue: Catalogue, harness: str) -> list[Case]:
    return [structure(read_table(file), Case) for file in case_files(catalogue.folder, harness)]
