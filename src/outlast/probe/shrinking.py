"""Cuts a wrong prediction down to a case with one canary and as little else as will still show it."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeVar

import attrs

from outlast.base.redact import redact
from outlast.catalogue.cases import PLACEHOLDER, Case, expand, with_observations
from outlast.probe.results import CanaryResult, Trial

T = TypeVar("T")

_CANARY = "{{????}}"
_PLANTED = re.compile(r"CNRY-[0-9A-Za-z]{6}")
_SAME_SIZE = "Some words."


def isolate(trial: Trial, result: CanaryResult) -> Case:
    """The trial as a case whose only canary is this one. Every other byte stays where it was."""
    target = result.canary
    if trial.case.files:
        return isolate_in_case(trial.case, target.token)
    files = {path: _template(path, data) for path, data in trial.layout.files.items()}
    data = trial.layout.files[target.path]
    before, after = data[: target.offset], data[target.offset + len(target.token.encode()) :]
    files[target.path] = _template(target.path, before) + _CANARY + _template(target.path, after)
    return attrs.evolve(trial.case, files=files)


def isolate_in_case(case: Case, token: str) -> Case:
    """The case with words of the same size in place of every other canary."""
    marked = with_observations(case, defaultdict(lambda: "....", {token: "????"}))
    files = {path: text.replace("{{....}}", _SAME_SIZE) for path, text in marked.files.items()}
    return attrs.evolve(case, files=files)


def _template(path: str, data: bytes) -> str:
    text = _PLANTED.sub(_SAME_SIZE, redact(data.decode(errors="replace")))
    return text if path.startswith("home/") else PLACEHOLDER.sub(lambda found: "{(" + found[0][2:], text)


def shrink(case: Case, still_shows: Callable[[Case], bool]) -> Case:
    """Drops files, links, reads and skills, then lines; text that matters only by its size becomes padding."""

    def holds(candidate: Case) -> bool:
        return any(_CANARY in text for text in candidate.files.values()) and still_shows(candidate)

    parts = [(field, name) for field in ("files", "symlinks", "read", "skills") for name in getattr(case, field)]
    small = _with_parts(case, minimise(parts, lambda kept: holds(_with_parts(case, kept))))
    for path in small.files:
        small = _shrink_file(small, path, holds)
    return small


def _with_parts(case: Case, parts: Sequence[tuple[str, str]]) -> Case:
    kept = set(parts)
    files = {name: text for name, text in case.files.items() if ("files", name) in kept}
    return attrs.evolve(
        case,
        files=files,
        symlinks={name: target for name, target in case.symlinks.items() if ("symlinks", name) in kept},
        read=tuple(name for name in case.read if ("read", name) in kept and (name in files or name not in case.files)),
        skills=tuple(name for name in case.skills if ("skills", name) in kept),
    )


def _shrink_file(case: Case, path: str, holds: Callable[[Case], bool]) -> Case:
    def with_text(text: str) -> Case:
        return attrs.evolve(case, files={**case.files, path: text})

    # The canary is a piece of its own, so that the words around it can go.
    lines = case.files[path].splitlines(keepends=True)
    pieces = [piece for line in lines for piece in line.partition(_CANARY) if piece]

    def padded(kept: Sequence[int]) -> Case:
        wanted = set(kept)
        runs = itertools.groupby(enumerate(pieces), lambda item: item[0] in wanted)
        texts = [(keep, "".join(piece for _, piece in run)) for keep, run in runs]
        return with_text("".join(text if keep else _padding(case, text) for keep, text in texts))

    # Padding first: if size is what matters, removing line after line would take a run for each.
    needed = minimise(range(len(pieces)), lambda kept: holds(padded(kept)))
    runs = [piece for piece in re.split(r"(\{\{pad \d+\}\}\n?)", padded(needed).files[path]) if piece]
    return with_text("".join(minimise(runs, lambda kept: holds(with_text("".join(kept))))))


def _padding(case: Case, text: str) -> str:
    size = len(expand(attrs.evolve(case, files={"text": text}), "/").files["text"])
    if not text.strip() or size > 9_999_999:
        return text
    return f"{{{{pad {size - 1}}}}}\n" if text.endswith("\n") else f"{{{{pad {size}}}}}"


def minimise(items: Sequence[T], holds: Callable[[Sequence[T]], bool]) -> list[T]:
    """Removes runs of items, from all at once down to single ones, for as long as `holds` stays true."""
    kept, width = list(items), max(len(items), 1)
    while width:
        start = 0
        while start < len(kept):
            candidate = kept[:start] + kept[start + width :]
            if holds(candidate):
                kept = candidate
            else:
                start += width
        width = (width + 1) // 2 if width > 1 else 0
    return kept
