"""Adds what a session established to the state file. It inserts lines, and changes none but its own."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence

import attrs

from outlast.audit.items import Item
from outlast.base.boundary import refuse_escape
from outlast.base.errors import OutlastError
from outlast.base.files import FolderLock, TextFile, read_bytes, write_atomic
from outlast.base.wording import code_span, markdown_prose, one_line
from outlast.carry.digest.digest import Digest
from outlast.carry.digest.notes import Notes
from outlast.carry.state.file import (
    FILE_NAME,
    FORMAT_VERSION,
    LEDGER,
    MAX_BYTES,
    SECTIONS,
    TITLES,
    WORDING,
    Ledger,
    StateFile,
    fingerprint,
    parse_state,
)
from outlast.carry.state.rules import entry_key, is_copied, written_by_people
from outlast.carry.state.staleness import PathFinder, missing_paths
from outlast.carry.state.written import Written

_ENTRY_CHARACTERS = 600
_EDITED_FILES = 8


@attrs.frozen
class Offer:
    """Something from the session that belongs under `section`."""

    section: str
    item: Item

    @property
    def key(self) -> str:
        return entry_key(self.section, self.item.wording)

    def line(self, language: str) -> str:
        if self.section == "references":
            return f"- {code_span(self.item.text)}"
        text = markdown_prose(self.item.wording, None if self.section == "constraints" else _ENTRY_CHARACTERS)
        text = text if self.item.role == "user" else f"{text} {WORDING[language]['agent_mark']}"
        return text if self.section == "goal" else f"- {text}"


@attrs.frozen
class Update:
    """The state file after an update, and what was added to it."""

    state: StateFile
    added: list[Offer]
    created: bool = False


def offers_from(digest: Digest, notes: Notes, folder: str | None) -> list[Offer]:
    """`folder` is where paths are looked for: one that is not there would make the file stale from the start."""
    task = notes.task
    goals = [Item("todo", one_line(task.text, _ENTRY_CHARACTERS), task.speaker, task.turn)] if task else []
    files = [digest.short_path(path) for path in digest.activity.edited]
    references = [Item("value", path, "tool", digest.turns) for path in files if not os.path.isabs(path)]
    finder = PathFinder(folder) if folder else None
    groups = {
        "goal": goals,
        "constraints": notes.rules,
        "decisions": notes.decisions,
        "rejected": notes.rejected,
        "hypotheses": notes.hypotheses,
        "references": [
            item
            for item in (*notes.values, *references[-_EDITED_FILES:])
            if not (finder and any(finder.missing(code_span(item.text)))) and os.path.basename(item.text) != FILE_NAME
        ],
    }
    return [Offer(section, item) for section, items in groups.items() for item in items]


def unwritten(state: StateFile, offers: Iterable[Offer]) -> list[Offer]:
    """The offers that the file neither holds, in any words, nor once held."""
    # The goal is left out: a rule inside it still belongs under its own heading.
    written = Written(entry.text for section in SECTIONS[1:] for entry in state.entries(section))
    marked = Written(entry.text for entry in state.entries("hypotheses"))

    def is_held(offer: Offer) -> bool:
        if offer.section == "goal":
            return bool(state.entries("goal")) and not _has_copied_goal(state)
        # Under its heading, a hypothesis needs no "maybe".
        return marked.mentions(offer.item) if offer.section == "hypotheses" else written.holds(offer.item)

    distinct = {offer.key: offer for offer in offers if offer.key not in state.ledger.added}
    return [offer for offer in distinct.values() if not is_held(offer)]


def _has_copied_goal(state: StateFile) -> bool:
    """Whether the goal is one line that outlast copied from a request, and so gives way to a later one."""
    entries = state.entries("goal")
    return len(entries) == 1 and is_copied(state, "goal", entries[0].text)


def updated(state: StateFile, offers: Sequence[Offer], session_id: str, turn: int, language: str | None) -> Update:
    language = language or state.language
    added = unwritten(state, offers)
    newline = next((line[len(line.rstrip("\r\n")) :] for line in state.lines[:1] if line[-1] in "\r\n"), "\n")
    new_lines = {section: [o.line(language) for o in added if o.section == section] for section in SECTIONS}
    typed = {entry_key("constraints", rule.text) for rule in written_by_people(state)}
    if new_lines["goal"] and _has_copied_goal(state):
        at = state.entries("goal")[0].line - 1
        state = state._replace(lines=[*state.lines[:at], new_lines["goal"].pop() + newline, *state.lines[at + 1 :]])
    body = _inserted(state, new_lines, language, newline)
    known = tuple(dict.fromkeys((*state.ledger.added, *(offer.key for offer in offers))))
    gone = {path for _, path in missing_paths(state)}
    absent = tuple(fingerprint(path) for _, path in missing_paths(parse_state(body, state.path)) if path not in gone)
    ledger = Ledger(
        FORMAT_VERSION,
        fingerprint(session_id),
        turn,
        fingerprint(body),
        known,
        absent,
        tuple(filter(typed.__contains__, known)),
    )
    return Update(parse_state(f"{body}{ledger}{newline}", state.path), added)


def _inserted(state: StateFile, new_lines: Mapping[str, list[str]], language: str, newline: str) -> str:
    """The file without its ledger, with the new lines, and with a blank line at the end."""
    after = {section.end: name for name, section in state.sections.items() if new_lines[name]}
    lines = [] if state.lines else [f"# {WORDING[language]['title']}{newline}"]
    for number, line in enumerate(state.lines, 1):
        if not LEDGER.fullmatch(line.strip()):
            lines.append(line if line[-1] in "\r\n" else line + newline)
        if number in after:
            in_list = re.match(r"\s*- ", line) and after[number] != "goal"
            text_follows = "".join(state.lines[number : number + 1]).strip()
            block = [*([] if in_list else [""]), *new_lines[after[number]], *([""] if text_follows else [])]
            lines += [text + newline for text in block]
    level = next((section.level for section in state.sections.values() if section.level <= 2), 2)
    for name in SECTIONS:
        # A heading that the person removed returns only with something to put under it.
        if name not in state.sections and (new_lines[name] or not state.ledger.body):
            _end_paragraph(lines, newline)
            lines += [text + newline for text in (f"{'#' * level} {TITLES[language][name]}", "", *new_lines[name])]
    _end_paragraph(lines, newline)
    return "".join(lines)


def _end_paragraph(lines: list[str], newline: str) -> None:
    if lines and lines[-1].strip():
        lines.append(newline)


def update_state(
    path: str,
    offers: Sequence[Offer],
    session_id: str = "",
    turn: int = 0,
    *,
    language: str | None = None,
    adopt: bool = False,
    dry_run: bool = False,
) -> Update:
    """Creates or updates the file, in its own encoding. `adopt` is for one that the user named."""
    if dry_run:
        return _prepare(path, offers, session_id, turn, language, adopt)[0]
    with FolderLock(path):
        update, data = _prepare(path, offers, session_id, turn, language, adopt)
        write_atomic(path, data, mode=0o600 if update.created else None)
    return update


def _prepare(
    path: str, offers: Sequence[Offer], session_id: str, turn: int, language: str | None, adopt: bool
) -> tuple[Update, bytes]:
    exists = os.path.exists(path)
    if exists and not os.access(path, os.W_OK):
        raise OutlastError(f"{path}: cannot write: the file is read-only")
    refuse_escape(path)
    file = TextFile(read_bytes(path, MAX_BYTES) if exists else b"")
    state = parse_state(file.text, path)
    if state.ledger.version > FORMAT_VERSION:
        raise OutlastError(
            f"{path}: written by a newer outlast (state format {state.ledger.version}); upgrade to update it"
        )
    if "\0" in file.text:
        raise OutlastError(f"{path}: not a text file")
    if state.text and not (state.sections or state.ledger.body or adopt):
        raise OutlastError(
            f"{path} has none of the six headings, so it was left alone. "
            "Name it with --state to add them, or set OUTLAST_STATE to another file."
        )
    update = attrs.evolve(updated(state, offers, session_id, turn, language), created=not exists)
    # In a legacy encoding, a character reference is how Markdown spells what the encoding lacks.
    written = file.encode("".join(update.state.lines), "xmlcharrefreplace")
    if len(written) > MAX_BYTES:
        raise OutlastError(f"{path}: the update would take it over the limit of {MAX_BYTES:,} bytes; shorten it")
    return update, written
