"""How much of one file is evaluated. Past a limit the rest is left out, and a problem says so."""

import itertools
from collections.abc import Iterable
from typing import TypeVar

from outlast.predict.context.site import Site

T = TypeVar("T")

MAX_PARSED_BYTES = 1024 * 1024
MAX_IMPORTS = 10_000
MAX_PLUGINS = 200
MAX_COMMENTS = 1000
MAX_SETTING_ENTRIES = 1000


def may_parse(site: Site, file: str, what: str) -> bool:
    fits = len(site.snapshot.content(file)) <= MAX_PARSED_BYTES
    if not fits:
        site.report("unreadable", file, 1, f"is over {MAX_PARSED_BYTES:,} bytes, so its {what} were not evaluated")
    return fits


def at_most(limit: int, items: Iterable[T], site: Site, file: str, what: str) -> list[T]:
    taken = list(itertools.islice(items, limit + 1))
    if len(taken) > limit:
        site.report("unreadable", file, 1, f"has over {limit:,} {what}; the rest were not evaluated")
    return taken[:limit]
