"""Puts canaries in real files without moving a byte or a character, so that every size limit falls where it did."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from outlast.base.ranges import Range
from outlast.catalogue.cases import Canary, Layout, canary_token
from outlast.formats.front_matter import read_front_matter
from outlast.predict.results import Span

UNOBSERVED = "????"

# Eleven bytes of plain words: no markup, path, import or key is touched.
_WORDS = re.compile(rb"""(?<![^\s"'*>(])(?=[A-Za-z][A-Za-z ]{9}[A-Za-z])""")
_TOKEN_BYTES = 11
# Text that no harness escapes or expands on its way into a request.
_PLAIN_RUN = re.compile(r"[^\s\x00-\x1f<>&\"'\\$@`{}\ufffd][^\x00-\x1f<>&\"'\\$@`{}\ufffd]{6,38}[\w.]")


def plant(files: Mapping[str, bytes], spans: Mapping[str, Sequence[Span]]) -> Layout:
    """A canary at each end of every stretch of `spans` that may have a fate of its own."""
    planted, canaries, bare = dict(files), [], []
    for path, file_spans in spans.items():
        data = bytearray(files[path])
        for stretch in _stretches(files[path], file_spans):
            offsets = _places(files[path], stretch)
            bare += [] if offsets else [(path, stretch)]
            for offset in offsets:
                token = canary_token(path, offset)
                data[offset : offset + _TOKEN_BYTES] = token.encode()
                canaries.append(Canary(token, path, offset, UNOBSERVED))
        planted[path] = bytes(data)
    everything = b"\0".join([*planted.values(), *(name.encode(errors="replace") for name in planted)])
    for path, stretch in bare:
        canaries += _own_words(path, planted[path], stretch, everything)
    return Layout(planted, tuple(sorted(canaries, key=lambda canary: (canary.path, canary.offset))))


def _stretches(data: bytes, spans: Iterable[Span]) -> Iterator[Range]:
    """In front matter only the description, as its other values decide how the file loads."""
    front = read_front_matter(data, "lines")
    description = front.ranges.get("description", (0, 0))
    ranges = [span.bytes for span in spans]
    for begin, end in pairwise(sorted({front.end, *description, *(edge for edges in ranges for edge in edges)})):
        free = begin >= front.end or description[0] <= begin < description[1]
        if free and any(first <= begin < last for first, last in ranges):
            yield begin, end


def _places(data: bytes, stretch: Range) -> list[int]:
    found = [match.start() for match in _WORDS.finditer(data, *stretch)]
    return found[:1] + [offset for offset in found[-1:] if offset > found[0] + 8 * _TOKEN_BYTES]


def _own_words(path: str, data: bytes, stretch: Range, everything: bytes) -> list[Canary]:
    """Where no words can be overwritten, as in Chinese or in a very short file, a unique passage serves as it is."""
    text = data[stretch[0] : stretch[1]][:4096].decode(errors="replace")
    for passage in _PLAIN_RUN.findall(text):
        # A single word might be in the harness's own prompt as well.
        telling = not passage.isascii() or len(re.findall(r"\w+ ", passage)) > 0
        if telling and everything.count(passage.encode()) == 1:
            return [Canary(passage, path, data.index(passage.encode()), UNOBSERVED)]
    return []
