"""Glob dialects. Matching goes a path part at a time, so that no pattern can make it backtrack without bound."""

import fnmatch
import functools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from outlast.catalogue.kinds.content import GlobDialect

MAX_ALTERNATIVES = 1000
MAX_GLOB_LENGTH = 1000

ANY_FOLDERS = "**"

_MAX_EXPANSIONS = 10 * MAX_ALTERNATIVES
_WILDCARD = re.compile(r"[*?\[]")
_INNERMOST_BRACES = re.compile(r"\{([^{}]*)\}")
_ESCAPED = re.compile(r"\\(.)")


class GlobTooLargeError(ValueError):
    """A glob past one of outlast's own limits."""


class Glob(NamedTuple):
    """A pattern without braces, split at its slashes."""

    parts: tuple[str, ...]
    ignore_case: bool = False
    negated: bool = False
    folders_only: bool = False

    def matches(self, names: Sequence[str]) -> bool:
        # Most paths fail on their last name.
        if names and not part_matcher(self.parts[-1], self.ignore_case)(names[-1]):
            return False
        reached = {0}
        for part in self.parts:
            if part == ANY_FOLDERS:
                reached = set(range(min(reached), len(names) + 1))
            else:
                accepts = part_matcher(part, self.ignore_case)
                reached = {index + 1 for index in reached if index < len(names) and accepts(names[index])}
                if not reached:
                    return False
        return len(names) in reached


def has_wildcard(part: str) -> bool:
    return _WILDCARD.search(part) is not None


def fixed_folder(pattern: str) -> str:
    """A pattern as far as its first wildcard."""
    return "/".join(takewhile(lambda part: not has_wildcard(part), pattern.split("/")))


def spelt_out(part: str) -> str:
    """Text that every name which matches `part` contains: its longest run of plain ASCII before any class or escape."""
    return max(re.split(r"[^ -~]|[*?]", re.split(r"[\[\\]", part)[0]), key=len)


def escape(name: str) -> str:
    """A pattern that matches `name` alone."""
    return _WILDCARD.sub(r"[\g<0>]", name)


@functools.lru_cache(maxsize=65_536)
def part_matcher(part: str, ignore_case: bool = False) -> Callable[[str], object]:
    if not has_wildcard(part) and "\\" not in part:
        return (lambda name: name.lower() == part.lower()) if ignore_case else part.__eq__
    plain = _ESCAPED.sub(lambda found: escape(found[1]), part).replace("[^", "[!")
    return re.compile(fnmatch.translate(plain), re.IGNORECASE if ignore_case else 0).match


def expand_braces(pattern: str) -> list[str]:
    if len(pattern) > MAX_GLOB_LENGTH:
        raise GlobTooLargeError(f"a glob is longer than {MAX_GLOB_LENGTH:,} characters")
    done: dict[str, None] = {}
    pending, seen = [pattern], {pattern}
    while pending:
        current = pending.pop()
        if found := _INNERMOST_BRACES.search(current):
            options = (current[: found.start()] + option + current[found.end() :] for option in found[1].split(","))
            fresh = [option for option in dict.fromkeys(options) if option not in seen]
            seen.update(fresh)
            pending += reversed(fresh)
        else:
            done[current] = None
        # `seen` also holds the half-expanded forms, which bounds the work.
        if len(done) > MAX_ALTERNATIVES or len(seen) > _MAX_EXPANSIONS:
            raise GlobTooLargeError(f"a glob has more than {MAX_ALTERNATIVES:,} alternatives")
    return list(done)


def split_globs(value: object) -> list[str]:
    """The globs in a front matter value: a list or a string, split at commas outside braces."""
    found: list[str] = []
    for text in value if isinstance(value, list) else [value]:
        if not isinstance(text, str):
            continue
        depth = begin = 0
        for index, character in enumerate(text):
            depth += (character == "{") - (character == "}")
            if character == "," and depth <= 0:
                found.append(text[begin:index].strip())
                begin = index + 1
        found.append(text[begin:].strip())
    return [glob for glob in found if glob]


def respellings(glob: str) -> Iterator[str]:
    """The same intent as another dialect writes it. A misspelt folder is never guessed at."""
    plain = glob.replace("\\", "/").removeprefix("./").lstrip("/")
    if plain and not glob.startswith("!"):
        yield plain
        yield f"{plain.removesuffix('/')}/**" if "*" not in plain.rpartition("/")[2] else plain
        yield plain if "/" in plain else f"**/{plain}"


def _parts(pattern: str) -> tuple[str, ...]:
    parts = tuple(pattern.split("/"))
    # At the end, `**` stands for what is inside a folder and not for the folder.
    return (*parts, "*") if parts[-1] == ANY_FOLDERS else parts


def gitignore_glob(line: str, ignore_case: bool = False) -> Glob:
    pattern = line.removeprefix("!").removesuffix("/")
    anchored = pattern.removeprefix("/") if "/" in pattern else f"**/{pattern}"
    return Glob(_parts(anchored), ignore_case, line.startswith("!"), line.endswith("/"))


def rooted_glob(pattern: str) -> Glob:
    return Glob(_parts(pattern.removeprefix("./")))


def compile_globs(patterns: Iterable[str], dialect: GlobDialect) -> tuple[Glob, ...]:
    alternatives = [alternative for pattern in patterns for alternative in expand_braces(pattern)]
    if len(alternatives) > MAX_ALTERNATIVES:
        raise GlobTooLargeError(f"the globs have more than {MAX_ALTERNATIVES:,} alternatives")
    if dialect == "gitignore":
        return tuple(gitignore_glob(pattern.removesuffix("/**"), ignore_case=True) for pattern in alternatives)
    by_name = dialect == "rooted-or-name"
    return tuple(rooted_glob(f"**/{each}" if by_name and "/" not in each else each) for each in alternatives)


def last_verdict(globs: Sequence[Glob], names: Sequence[str], is_folder: bool) -> bool | None:
    """Whether the last glob that matches takes the path in or out; None if none matches."""
    applicable = (glob for glob in reversed(globs) if is_folder or not glob.folders_only)
    return next((not glob.negated for glob in applicable if glob.matches(names)), None)


def selects(globs: Sequence[Glob], path: str, dialect: GlobDialect) -> bool:
    """Whether a file's relative path is in scope. For gitignore, a matching folder takes in all beneath it."""
    names = path.split("/")
    depths = range(1, len(names) + 1) if dialect == "gitignore" else [len(names)]
    return any(last_verdict(globs, names[:depth], depth < len(names)) for depth in depths)
