"""Ordering harness releases, which follow semantic versioning loosely and PEP 440 not at all."""

import functools
import re

VERSION_PATTERN = r"^[0-9]{1,12}(\.[0-9]{1,12})*(-[0-9A-Za-z.-]{1,100})?(\+[0-9A-Za-z.-]{1,100})?$"

VersionKey = tuple[tuple[int, ...], bool, tuple[tuple[bool, int, str], ...]]


def is_version(text: str) -> bool:
    return re.fullmatch(VERSION_PATTERN, text) is not None


@functools.lru_cache(maxsize=1024)
def version_key(version: str) -> VersionKey:
    """Sorts a pre-release before its release; trailing zeros and build metadata do not count."""
    release, _, prerelease = version.partition("+")[0].partition("-")
    numbers = [int(part) for part in release.split(".")]
    while numbers and numbers[-1] == 0:
        numbers.pop()
    labels = tuple((False, int(part), "") if part.isdigit() else (True, 0, part) for part in prerelease.split("."))
    return tuple(numbers), not prerelease, labels


def major(version: str) -> int:
    return next(iter(version_key(version)[0]), 0)
