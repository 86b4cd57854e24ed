"""What `outlast state` does and finds: an update or a check, with the file's warnings."""

import os
from typing import Literal

import attrs

from outlast.base.errors import OutlastError
from outlast.base.locations import (
    project_root,
)
from outlast.base.redact import redact
from outlast.carry.digest.digest import Digest
from outlast.carry.digest.notes import Notes, gather_notes
from outlast.carry.state.file import StateFile, plain_words, read_state
from outlast.carry.state.staleness import stale_warnings
from outlast.carry.state.update import Offer, offers_from, unwritten, update_state


@attrs.frozen
class Review:
    """The result of `outlast state`: the entries added or to add, why the file is stale, and other remarks."""

    path: str
    outcome: Literal["created", "updated", "unchanged", "dry-run", "checked"]
    session: str | None
    entries: list[Offer]
    warnings: list[str]
    notes: list[str]


def state_warnings(state: StateFile, digest: Digest | None, notes: Notes | None, *, updated: bool = False) -> list[str]:
    """Every sign that the file is stale. One that was just `updated` cannot be behind the session."""
    if digest is None or updated:
        warnings = stale_warnings(state)
    else:
        warnings = stale_warnings(state, digest.session.id, digest.turns, digest.transcript.path)
    withdrawn = {plain_words(item.text) for item in notes.withdrawn} if notes else set()
    return warnings + [
        f"Line {entry.line} holds a rule that the user has since taken back: {redact(entry.text)}"
        for entry in state.entries("constraints")
        if plain_words(entry.text) in withdrawn
    ]


def check_state(path: str, digest: Digest | None) -> Review:
    state = read_state(path)
    if not state.sections:
        raise OutlastError(f"{path}: not a state file: it has none of the six headings")
    notes, offers = _from_session(path, digest)
    warnings = state_warnings(state, digest, notes)
    return Review(path, "checked", _id(digest), unwritten(state, offers), warnings, _remarks(path, digest))


def refresh_state(path: str, digest: Digest | None, *, language: str | None, adopt: bool, dry_run: bool) -> Review:
    notes, offers = _from_session(path, digest)
    turn = digest.turns if digest else 0
    update = update_state(path, offers, _id(digest) or "", turn, language=language, adopt=adopt, dry_run=dry_run)
    return Review(
        path,
        "dry-run" if dry_run else "created" if update.created else "updated" if update.added else "unchanged",
        _id(digest),
        update.added,
        state_warnings(update.state, digest, notes, updated=True),
        _remarks(path, digest),
    )


def _id(digest: Digest | None) -> str | None:
    return digest.session.id if digest else None


def _from_session(path: str, digest: Digest | None) -> tuple[Notes | None, list[Offer]]:
    if digest is None:
        return None, []
    notes = gather_notes(digest)
    return notes, offers_from(digest, notes, os.path.dirname(os.path.abspath(path)))


def _remarks(path: str, digest: Digest | None) -> list[str]:
    if digest is None:
        return []
    root = project_root(os.path.dirname(path))
    elsewhere = digest.session.cwd and (not digest.folder or project_root(digest.folder) != root)
    return [*digest.caveats, *([f"The session ran in another project: {digest.session.cwd}"] if elsewhere else ())]
