"""A session's folder: `CURRENT` names a snapshot, whose lists are in chunks, and a journal has what came after it."""

import os
from collections.abc import Iterable

from outlast.base.errors import OutlastError
from outlast.base.files import read_bytes
from outlast.base.values import Table, lookup, string, strings, table, tables
from outlast.transcripts.lines import MAX_DOCUMENT_BYTES, parse, read_document


class SavedSession:
    """The latest state that Vibe saved whole."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        current = os.path.join(folder, "CURRENT")
        if not os.path.exists(current):
            raise OutlastError(f"{current} is missing. Only whole session folders of Mistral Vibe 3 can be read.")
        self._generation = self._file("generations", read_document(current).get("generation"))
        self._manifest = read_document(os.path.join(self._generation, "manifest.json"))
        self.checkpoint = read_document(os.path.join(self._generation, "checkpoint.json"))
        self.journal = self._file("journal", lookup(self._manifest, "recovery_journal_segment.path"))

    def context(self) -> list[Table]:
        """The messages that the model had then."""
        return [*tables(lookup(self.checkpoint, "context.messages")), *self._chunked("checkpoint")]

    def history(self, journal: Iterable[Table]) -> list[Table]:
        """The entries that the user is shown, from the start of the session to the end of the journal."""
        state = read_document(os.path.join(self._generation, "projection-state.json"))
        entries = _by_id([*tables(lookup(state, "snapshot.history.entries")), *self._chunked("projection_state")])
        for change in (change for record in journal for change in tables(lookup(record, "payload.delta"))):
            if change.get("op") == "set_history_entries":
                entries = _by_id(tables(change.get("entries")))
            elif change.get("op") == "remove_entry":
                entries.pop(string(change.get("id")), None)
            elif entry := table(change.get("entry")):
                entries |= _by_id([entry])
        return list(entries.values())

    def _chunked(self, part: str) -> Iterable[Table]:
        for name in strings(lookup(self._manifest, f"{part}.chunks")):
            path = self._file("chunks", f"{name}.json")
            if (chunk := parse(b'{"items":%b}' % read_bytes(path, MAX_DOCUMENT_BYTES))) is None:
                raise OutlastError(f"{path}: not complete JSON")
            yield from tables(chunk.get("items"))

    def _file(self, kind: str, name: object) -> str:
        return os.path.join(self._folder, kind, os.path.basename(string(name)))


def _by_id(entries: Iterable[Table]) -> dict[str, Table]:
    return {string(entry.get("id")): entry for entry in entries}
