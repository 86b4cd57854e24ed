"""The parts of Markdown that change what loads: `@path` imports, in three dialects, and block comments."""

import bisect
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from outlast.base.ranges import Range, merged
from outlast.catalogue.kinds.content import ImportDialect

_PATH_START = r"(?=[\w./~-])"
_ANY_REFERENCE = re.compile(rf"@(?<![A-Za-z0-9]@){_PATH_START}((?:[^\s\\]|\\ ){{1,1024}})")
_WORD_REFERENCE = re.compile(rf"@(?<!\S@){_PATH_START}((?:[^\s\\]|\\ ){{1,1024}})")
_BARE_REFERENCE = re.compile(r"@(?<!\S@)(?=[A-Za-z./])(\S{1,1024}+)")
_BRACKETED_REFERENCE = re.compile(rf"@(?<![^\s(\[\ufeff]@){_PATH_START}(\S{{1,1024}}+)")
_PLAIN_LINE = re.compile(r"(?:@((?:[A-Za-z0-9./-]|(?<=[A-Za-z0-9])_(?=[A-Za-z0-9])){1,1024})|[^@`<\[|~\r]*+)\r?")
_PUNCTUATION = ".,;:!?)]"
_BACKTICKS = re.compile("`+")
_FENCE = re.compile(r"^ {0,3}(`{3,}+|~{3,}+)([^\n]*+)", re.MULTILINE)
_COMMENT_LINE = re.compile(rb"^ {0,3}<!--", re.MULTILINE)
_LINE_END = re.compile(rb"\r\n?|\n")
_MAX_PARSED_BLOCK = 64 * 1024
_MAX_OPEN_BRACKETS = 100


class Reference(NamedTuple):
    """An `@path` as it is written, and its line."""

    path: str
    line: int


def possible_imports(text: str) -> set[str]:
    """Every path that some dialect might import. Cheap, so that most files need no Markdown parser."""
    written = {found[1].replace("\\ ", " ") for found in _ANY_REFERENCE.finditer(text)} if "@" in text else set()
    return written | {re.split(r"[#*\]`<|]", path)[0].rstrip(_PUNCTUATION + "_~") for path in written}


def without_punctuation(path: str, endings: tuple[str, ...]) -> str:
    """`path` without the end of its sentence, if that follows one of `endings`."""
    bare = path.rstrip(_PUNCTUATION)
    return bare if bare.lower().endswith(endings) else path


def find_mentions(text: str) -> list[str]:
    """Each `@path` after white space, in code and comments too, up to its last word or a `#`."""
    written = (found[1].partition("#")[0].rstrip(_PUNCTUATION + "\"'`*/") for found in _WORD_REFERENCE.finditer(text))
    return list(dict.fromkeys(written))


def find_imports(text: str, dialect: ImportDialect) -> list[Reference]:
    if dialect == "markdown-text":
        return plain_imports(text) or list(_imports_in_text_nodes(text))
    if dialect == "outside-backticks":
        pattern, code, trailing = _BARE_REFERENCE, _between_backticks(text, 0, len(text)), ""
    else:
        pattern, code, trailing = _BRACKETED_REFERENCE, _code_regions(text), _PUNCTUATION
    edges = [edge for region in merged(code) for edge in region]
    line_ends = [found.start() for found in re.finditer("\n", text)]
    return [
        Reference(found[1].rstrip(trailing), bisect.bisect(line_ends, found.start()) + 1)
        for found in pattern.finditer(text)
        if bisect.bisect(edges, found.start()) % 2 == 0
    ]


def plain_imports(text: str) -> list[Reference]:
    """The imports, if each has a line to itself with no markup above it. Most importing files then need no parser."""
    end = text.find("\n", text.rfind("@") + 1)
    lines = (text if end < 0 else text[:end]).removeprefix("\ufeff").split("\n")
    found = [(number, _PLAIN_LINE.fullmatch(line)) for number, line in enumerate(lines, 1)]
    if not all(line for _, line in found):
        return []
    return [Reference(line[1], number) for number, line in found if line and line[1]]


def _between_backticks(text: str, begin: int, end: int) -> list[Range]:
    """Each run of backticks up to the next run of the same length."""
    runs = list(_BACKTICKS.finditer(text, begin, end))
    closers: list[int | None] = [None] * len(runs)
    latest: dict[int, int] = {}
    for index in reversed(range(len(runs))):
        closers[index] = latest.get(len(runs[index][0]))
        latest[len(runs[index][0])] = index
    regions, index = [], 0
    while index < len(runs):
        if (closer := closers[index]) is not None:
            regions.append((runs[index].start(), runs[closer].end()))
        index = (closer or index) + 1
    return regions


def _code_regions(text: str) -> list[Range]:
    regions, prose_from = [], 0
    opening: re.Match[str] | None = None
    for fence in _FENCE.finditer(text):
        if opening is None:
            opening = fence
            regions += _between_backticks(text, prose_from, fence.start())
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            regions.append((opening.start(), fence.end()))
            opening, prose_from = None, fence.end()
    return regions + ([(opening.start(), len(text))] if opening else _between_backticks(text, prose_from, len(text)))


def _blocks(text: str) -> tuple[Any, list[Any]]:
    """Block tokens only: parsing the inline text of a whole file would cost several times more."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("table")
    with parser.reset_rules():
        return parser, parser.disable(["inline", "text_join"]).parse(text.removeprefix("\ufeff"))


def _is_quick_to_parse(inline: str) -> bool:
    return len(inline) <= _MAX_PARSED_BLOCK and inline.count("[") - inline.count("]") <= _MAX_OPEN_BRACKETS


def _imports_in_text_nodes(text: str) -> Iterator[Reference]:
    parser, blocks = _blocks(text)
    for block in blocks:
        if "@" not in block.content or block.map is None:
            continue
        if block.type == "inline" and _is_quick_to_parse(block.content):
            pieces = [token.content for token in parser.parseInline(block.content)[0].children if token.type == "text"]
        elif block.type == "html_block" and block.content.lstrip().startswith("<!--"):
            pieces = [block.content.rpartition("-->")[2]] if "-->" in block.content else []
        else:
            pieces = [block.content] if block.type == "inline" else []
        line, passed = block.map[0] + 1, 0
        for found in (found for piece in pieces for found in _WORD_REFERENCE.finditer(piece)):
            # Inline tokens have no position: take the next place where the same text stands.
            if (place := block.content.find(found[0], passed)) >= 0:
                line, passed = line + block.content.count("\n", passed, place), place + 1
            yield Reference(found[1].partition("#")[0].replace("\\ ", " "), line)


def block_comments(data: bytes, begin: int = 0) -> list[Range]:
    """The HTML comments that start a top-level block of `data[begin:]`."""
    if not _COMMENT_LINE.search(data, begin):
        return []
    line_starts = [begin, *(found.end() for found in _LINE_END.finditer(data, begin)), len(data)]
    comments = []
    # A byte order mark counts as text, so a comment straight after it is part of a paragraph.
    text = data[begin:].decode("utf-8", "replace").replace("\ufeff<!--", "x<!--", 1)
    for block in _blocks(text)[1]:
        if block.type == "html_block" and block.level == 0 and block.content.lstrip().startswith("<!--"):
            position, end = line_starts[block.map[0]], line_starts[block.map[1]]
            while (opens := data.find(b"<!--", position, end)) >= 0 and (closes := data.find(b"-->", opens, end)) >= 0:
                position = closes + len(b"-->")
                comments.append((opens, position))
    return comments
