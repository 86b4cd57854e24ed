"""A file's worded lines, by which text is recognised after it has moved or been copied."""

import bisect
import re
from collections.abc import Iterable
from typing import NamedTuple

from outlast.base.ranges import BOM, Range, merged
from outlast.formats.front_matter import read_front_matter
from outlast.formats.markdown import possible_imports
from outlast.formats.markdown_lines import import_on, line_roles
from outlast.predict.context.limits import MAX_IMPORTS, MAX_PARSED_BYTES
from outlast.project import paths
from outlast.project.snapshot import Snapshot

MAX_LINES = 20_000

_WORDED = re.compile(rb"[A-Za-z0-9\x80-\xff]")


class WordedLine(NamedTuple):
    """A line that has words. `begin` and `end` leave out the white space around it, and `words` has its own folded."""

    begin: int
    end: int
    number: int
    words: bytes

    @property
    def is_import(self) -> bool:
        return b"@" in self.words and import_on(self.words.decode(errors="replace")) is not None


def lines_of(snapshot: Snapshot, file: str) -> list[WordedLine]:
    """What is past the limits counts as one last line, so that its loss or a change in it still shows."""

    def split() -> list[WordedLine]:
        data = snapshot.content(file)
        lines, offset = [], len(BOM) if data.startswith(BOM) else 0
        pieces = data[offset:MAX_PARSED_BYTES].split(b"\n", MAX_LINES)
        if len(data) > MAX_PARSED_BYTES or len(pieces) > MAX_LINES:
            pieces.pop()
        for number, line in enumerate(pieces, 1):
            if _WORDED.search(line):
                begin = offset + len(line) - len(line.lstrip())
                lines.append(WordedLine(begin, offset + len(line.rstrip()), number, b" ".join(line.split())))
            offset += len(line) + 1
        if _WORDED.search(data, offset):
            import hashlib

            digest = hashlib.sha256(data[offset:]).hexdigest().encode()
            lines.append(WordedLine(offset, len(data.rstrip()), len(pieces) + 1, digest))
        return lines

    return snapshot.derived(("lines", file), split)


def touching(snapshot: Snapshot, file: str, ranges: Iterable[Range]) -> list[WordedLine]:
    """The lines of which some part lies in `ranges`."""
    lines, found = lines_of(snapshot, file), list[WordedLine]()
    for begin, end in merged(ranges):
        first = bisect.bisect_right(lines, begin, key=lambda line: line.end)
        found += lines[first : bisect.bisect_left(lines, end, key=lambda line: line.begin)]
    return list(dict.fromkeys(found))


def within(snapshot: Snapshot, file: str, ranges: Iterable[Range]) -> list[WordedLine]:
    """The lines that lie wholly in `ranges`."""
    return [
        line
        for begin, end in merged(ranges)
        for line in touching(snapshot, file, [(begin, end)])
        if begin <= line.begin and line.end <= end
    ]


def body_start(snapshot: Snapshot, file: str) -> int:
    return snapshot.derived(("body", file), lambda: read_front_matter(snapshot.content(file), "lines").end)


def prose_of(snapshot: Snapshot, file: str) -> list[WordedLine]:
    """Without front matter, and without lines that only import another file."""
    body = body_start(snapshot, file)
    return [line for line in lines_of(snapshot, file) if line.begin >= body and not line.is_import]


def text_lines(snapshot: Snapshot, file: str) -> list[WordedLine]:
    """The lines outside front matter, code blocks and comments."""
    roles = line_roles(snapshot.content(file)[:MAX_PARSED_BYTES].decode(errors="replace").split("\n"))
    return [line for line in lines_of(snapshot, file) if roles[line.number - 1] == "text"]


def imported_by(snapshot: Snapshot, file: str) -> list[str]:
    """The real files that some harness might take `file` to import."""
    written = sorted(possible_imports(snapshot.content(file)[:MAX_PARSED_BYTES].decode("utf-8-sig", "replace")))
    targets = (snapshot.file_at(paths.join(paths.parent(file), path)) for path in written[:MAX_IMPORTS])
    return list(filter(None, targets))
