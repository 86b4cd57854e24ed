"""Compares two states of a repository, byte by byte, for any text that a harness would get less of."""

import bisect
from collections.abc import Collection, Iterator, Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from outlast.base.ranges import Range, is_blank, merged, without
from outlast.findings.repository import RepositoryPredictions
from outlast.predict.results import Prediction, Span

# What each of a span's marks stands for, as the end of a sentence.
_MOMENTS = ("", "", " after a compaction", " after a compaction", "")


class Harm(NamedTuple):
    """A file of which a harness would get less. `moment` says when, as the end of a sentence."""

    harness: str
    start: str
    file: str
    moment: str


class Cost(NamedTuple):
    """Estimated tokens that instructions take at the start of a session."""

    harness: str
    start: str
    before: int
    after: int


def _pairs(before: RepositoryPredictions, after: RepositoryPredictions) -> Iterator[tuple[Prediction, Prediction]]:
    for start in sorted(before.ownership.starts.keys() | after.ownership.starts.keys()):
        for harness in before.settings.harnesses:
            if before.by_start[harness].is_whole_at(start) == after.by_start[harness].is_whole_at(start):
                yield before.by_start[harness].at(start), after.by_start[harness].at(start)
            else:
                yield before.whole_at(harness, start), after.whole_at(harness, start)


def first_harm(
    before: RepositoryPredictions, after: RepositoryPredictions, renamed: Mapping[str, str], exempt: Collection[str]
) -> Harm | None:
    """`renamed` maps a file's earlier path to its later one."""
    for earlier, later in _pairs(before, after):
        now = later.by_file()
        for file, spans in earlier.by_file().items():
            target = renamed.get(file, file)
            old, new = before.snapshot.content(file), after.snapshot.content(target)
            is_same = old == new and spans == now.get(target)
            if is_same or file in exempt:
                continue
            if (moment := _when_worse(old, spans, new, now.get(target, []))) is not None:
                return Harm(earlier.scenario.harness, earlier.scenario.start, file, moment)
    return None


def _marks(span: Span) -> tuple[bool, ...]:
    return (*span.present, span.verdict != "ignored")


def _when_worse(old: bytes, before: Sequence[Span], new: bytes, after: Sequence[Span]) -> str | None:
    head, tail = unchanged_ends(old, new)
    for mark, moment in enumerate(_MOMENTS):
        had = merged(span.bytes for span in before if _marks(span)[mark])
        # A file that waited as a whole loses nothing when it turns out to have front matter, which is never sent.
        has = [span.bytes for span in after if _marks(span)[mark] or (span.is_markup and mark == len(span.present))]
        missing = (
            piece for kept in _carried(had, head, len(old) - tail, len(new) - len(old)) for piece in without(kept, has)
        )
        if not all(is_blank(new, piece) for piece in missing):
            return moment
    return None


def unchanged_ends(old: bytes, new: bytes) -> tuple[int, int]:
    """How many bytes, in whole lines, the two start with and end with alike."""
    if old == new:
        return len(old), 0
    tail = _alike(old[::-1], new[::-1])
    if not all(data[: len(data) - tail][-1:] in (b"", b"\n") for data in (old, new)):
        tail = len(old[len(old) - tail :].partition(b"\n")[2])
    head = _alike(old[: len(old) - tail], new[: len(new) - tail])
    return old.rfind(b"\n", 0, head) + 1, tail


def _alike(one: bytes, other: bytes) -> int:
    """How many bytes the two start with alike."""
    sizes = range(1, min(len(one), len(other)) + 1)
    return bisect.bisect_left(sizes, True, key=lambda size: one[:size] != other[:size])


def _carried(ranges: list[Range], edit_begin: int, edit_end: int, shift: int) -> list[Range]:
    """Where the parts of `ranges` that an edit left alone are after it."""
    return merged(
        piece
        for begin, end in ranges
        for piece in ((begin, min(end, edit_begin)), (max(begin, edit_end) + shift, end + shift))
        if piece[0] < piece[1]
    )


def costs(before: RepositoryPredictions, after: RepositoryPredictions) -> list[Cost]:
    """For each harness, from the root, and from the folder where the cost rises most if that is more."""
    found, root = list[Cost](), before.snapshot.root
    nested = sorted((before.ownership.starts.keys() | after.ownership.starts.keys()) - {root})
    for harness in before.settings.harnesses:
        rises = {
            each: after.by_start[harness].at(each).start_tokens - before.by_start[harness].at(each).start_tokens
            for each in nested
        }
        starts = [root, *nlargest(1, rises, key=rises.__getitem__)]
        tokens = [[each.whole_at(harness, start).start_tokens for each in (before, after)] for start in starts]
        own = [Cost(harness, start, *pair) for start, pair in zip(starts, tokens, strict=True)]
        found += dict.fromkeys([own[0], max(own, key=lambda cost: cost.after - cost.before)])
    return found
