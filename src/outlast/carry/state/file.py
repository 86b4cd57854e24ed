"""Finding and reading the state file. The restore hook imports this, so it imports little."""

import os
import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from outlast.base.files import read_text
from outlast.base.locations import (
    folders_up_to_root,
)
from outlast.base.wording import folded_words
from outlast.carry.privacy import refuse_link_to_ignored
from outlast.formats.markdown_lines import line_roles
from outlast.language.words import language_tables

FILE_NAME = "STATE.md"
PATH_VARIABLE = "OUTLAST_STATE"
MAX_BYTES = 1024 * 1024

WORDING = language_tables("state_file")
TITLES = {code: {name: forms[0] for name, forms in table["headings"].items()} for code, table in WORDING.items()}
SECTIONS = tuple(TITLES["en"])

FORMAT_VERSION = 1
LEDGER = re.compile(r"<!-- outlast-state (\d{1,4}) ((?:[a-z]+=[0-9a-f,]* )*)-->")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_BOLD_LABEL = re.compile(r"\*\*([^*]+)\*\* ?:?")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
BULLET = re.compile(r"^(?:[-*+]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?")
_LABEL_LEVEL = 7
_OPENINGS = {
    " ".join(folded_words(form)) + " ": section
    for table in WORDING.values()
    for section, forms in table["headings"].items()
    for form in forms
}


class StateEntry(NamedTuple):
    """A line of text under a heading, without its bullet. `line` counts from 1."""

    line: int
    text: str


class StateSection(NamedTuple):
    """One of the headings, with its entries. New ones go after line `end`, the last before any subheading."""

    title: str
    level: int
    end: int
    entries: list[StateEntry]


class Ledger(NamedTuple):
    """The one line that belongs to outlast, a comment. All but `version` and `turn` are fingerprints."""

    version: int = FORMAT_VERSION
    session: str = ""
    turn: int = 0
    body: str = ""
    """The rest of the file as outlast left it."""
    added: tuple[str, ...] = ()
    """Each entry that outlast has ever added, so that one which was deleted or reworded is not added again."""
    absent: tuple[str, ...] = ()
    """Paths in those entries that have never existed, such as examples and files yet to be written."""
    typed: tuple[str, ...] = ()
    """Those of `added` that a person had already written in the same words."""

    def __str__(self) -> str:
        fields = f"session={self.session} turn={self.turn} body={self.body} added={','.join(self.added)}"
        typed = f"typed={','.join(self.typed)} " if self.typed else ""
        return f"<!-- outlast-state {self.version} {fields} absent={','.join(self.absent)} {typed}-->"


class StateFile(NamedTuple):
    """A parsed state file: its lines with their line ends, and those of `SECTIONS` that it has."""

    path: str
    lines: list[str]
    sections: dict[str, StateSection]
    ledger: Ledger

    def entries(self, section: str) -> list[StateEntry]:
        return self.sections[section].entries if section in self.sections else []

    @property
    def text(self) -> str:
        """What a model should be shown: the whole file but the ledger."""
        return "\n".join(line.rstrip() for line in self.lines if not LEDGER.fullmatch(line.strip())).strip()

    @property
    def is_blank(self) -> bool:
        return not any(section.entries for section in self.sections.values())

    @property
    def language(self) -> str:
        """The language whose titles share most words with the file's headings."""
        used = {word for section in self.sections.values() for word in section.title.casefold().split()}
        return max(TITLES, key=lambda code: len(used & set(" ".join(TITLES[code].values()).casefold().split())))


def plain_words(text: str) -> str:
    return " ".join(folded_words(text))


def fingerprint(text: str) -> str:
    return f"{zlib.crc32(' '.join(text.split()).encode(errors='replace')):08x}"


def section_named(title: str) -> str | None:
    """The section whose heading, in any of its forms, starts `title`. Case and accents do not count."""
    words = plain_words(title).lstrip("0123456789 ") + " "
    return next((section for opening, section in _OPENINGS.items() if words.startswith(opening)), None)


def state_path(start: str) -> str:
    """Where the state file of a session in `start` is, or would be created.

    That is `$OUTLAST_STATE`, else the nearest STATE.md up to the git root, else one at that root.
    """
    folders = folders_up_to_root(start)
    if chosen := os.environ.get(PATH_VARIABLE):
        return os.path.join(folders[-1], os.path.expanduser(chosen))
    paths = [os.path.join(folder, FILE_NAME) for folder in folders]
    return next((path for path in paths if os.path.isfile(path)), paths[-1])


def find_state(start: str) -> StateFile | None:
    """The state file for a session in `start`. A file with none of the six headings is somebody else's."""
    path = state_path(start)
    refuse_link_to_ignored(path, start)
    state = read_state(path) if os.path.exists(path) else None
    return state if state and state.sections else None


def read_state(path: str) -> StateFile:
    return parse_state(read_text(path, MAX_BYTES), path)


def parse_state(text: str, path: str = FILE_NAME) -> StateFile:
    lines = _LINE.findall(text)
    return StateFile(path, lines, _sections(lines), _ledger(lines))


def _ledger(lines: list[str]) -> Ledger:
    """A merge can leave several, and what any of them lists was once added."""
    ledger = Ledger()
    for found in filter(None, (LEDGER.fullmatch(line.strip()) for line in lines)):
        fields = dict(field.split("=") for field in found[2].split())
        turn = fields.get("turn", "")[:9]
        ledger = Ledger(
            max(ledger.version, int(found[1])),
            fields.get("session", ""),
            int(turn) if turn.isdigit() else 0,
            fields.get("body", ""),
            (*ledger.added, *filter(None, fields.get("added", "").split(","))),
            (*ledger.absent, *filter(None, fields.get("absent", "").split(","))),
            (*ledger.typed, *filter(None, fields.get("typed", "").split(","))),
        )
    return ledger


def _sections(lines: list[str]) -> dict[str, StateSection]:
    sections: dict[str, StateSection] = {}
    current, level, extending = None, 0, False
    for number, role, text, depth in _outline(lines):
        if role == "heading":
            named = section_named(text)
            # A level 1 heading is usually the file's title, so the six may sit below it.
            if current and depth > level and not (named and level == 1):
                extending = False
                continue
            current, level, extending = named, depth, named not in sections
            if named and extending:
                sections[named] = StateSection(text, depth, number, [])
        elif current:
            if role == "text":
                sections[current].entries.append(StateEntry(number, BULLET.sub("", text)))
            if extending:
                sections[current] = sections[current]._replace(end=number)
    return sections


def _outline(lines: list[str]) -> Iterator[tuple[int, str, str, int]]:
    """Each line that is not blank: its number, its role (heading, text or markup), its text and a heading's level."""
    bare = ["" if LEDGER.fullmatch(line.strip()) else line.strip() for line in lines]
    roles = line_roles(bare, must_close=True)
    underline = -1
    for index, text in enumerate(bare):
        if not text:
            continue
        following = bare[index + 1] if index + 1 < len(bare) else ""
        if roles[index] not in ("text", "import") or index == underline:
            yield index + 1, "text" if roles[index] == "code" else "markup", text, 0
        elif heading := _HEADING.match(lines[index]):
            yield index + 1, "heading", heading[2].strip(), len(heading[1])
        elif _UNDERLINE.fullmatch(following) and not BULLET.match(text):
            underline = index + 1
            yield index + 1, "heading", text, 1 if following[0] == "=" else 2
        elif (label := _BOLD_LABEL.fullmatch(text)) and section_named(label[1]):
            yield index + 1, "heading", label[1], _LABEL_LEVEL
        elif not _UNDERLINE.fullmatch(text):
            yield index + 1, "text", text, 0
