"""The syntax by which a record names a value in the user's set-up, such as `setting:model` or `env:HOME`.

A bare name stands for a `condition` record of the same harness, or for a fact about the file that is being judged.
"""

import functools
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

SETTINGS = ("setting", "user-setting", "managed-setting")
SESSION_ORIGINS = (*SETTINGS, "env", "argument", "file")
SUBJECT_TABLES = ("front-matter", "hook", "manifest", "entry")
SUBJECT_NAMES = (
    "name",
    "any-case-name",
    "path",
    "folder",
    "place",
    "found",
    "plugin",
    "marketplace",
    "event",
    "exit-code",
    "output",
)
SITE_NAMES = ("root", "start", "main", "root-dashed", "main-dashed", "start-name", "subagent")

PLACEHOLDER = re.compile(r"\{((?:[^{}]|\{[^{}]*\})+)\}")


class ConditionSource(NamedTuple):
    """A parsed source. `origin` is empty for a bare name, and `path` for all but `file:PATH#KEY`."""

    origin: str
    path: str
    key: str


def parse_source(text: str) -> ConditionSource:
    origin, colon, rest = text.partition(":")
    if not colon:
        return ConditionSource("", "", text)
    path, _, key = rest.rpartition("#") if origin == "file" else ("", "", rest)
    return ConditionSource(origin, path, key)


def sources_in(template: str) -> Iterator[str]:
    """What the placeholders of a pattern or a value name, and those within them."""
    for inner in PLACEHOLDER.findall(template):
        yield inner
        yield from sources_in(inner)


def sources_of_tests(tests: Mapping[str, object]) -> Iterator[str]:
    """What a `when` or `unless` table reads."""
    for source, wanted in tests.items():
        yield source
        yield from sources_in(f"{source} {wanted}")


@functools.lru_cache(maxsize=4096)
def subject_part(source: str) -> str | None:
    """The fact about one file, hook or plugin that `source` reads, if any."""
    origin, _, key = parse_source(source)
    if origin in SUBJECT_TABLES:
        return origin
    return key if not origin and key in SUBJECT_NAMES else None
