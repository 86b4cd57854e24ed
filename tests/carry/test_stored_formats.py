"""Files as the first release wrote them. Never regenerate a fixture: add one for a new format."""

import json
from pathlib import Path

from outlast.carry.handover.handoff import read_handoff
from outlast.carry.handover.page import handover_markdown
from outlast.carry.saved_files.snapshot import load_snapshot
from outlast.carry.state.file import SECTIONS, read_state
from outlast.transcripts.reading import open_transcript
from tests.support import valid_document

FIXTURES = Path(__file__).parent / "fixtures"


def stored(name):
    return (FIXTURES / name).read_text(encoding="utf-8")


def test_a_state_file_opens_with_its_entries_and_ledger():
    state = read_state(str(FIXTURES / "state-1.md"))
    assert [len(state.entries(section)) for section in SECTIONS] == [1, 2, 1, 1, 1, 1]
    assert (state.ledger.version, state.ledger.turn, len(state.ledger.added)) == (1, 6, 7)


def test_a_line_deleted_from_a_stored_state_file_stays_deleted(outlast, worked, repo):
    (repo / "STATE.md").write_text(stored("state-1.md").replace("- Always store money as integer cents.\n", ""))
    assert outlast("state").code == 0
    assert "integer cents" not in (repo / "STATE.md").read_text()


def test_a_snapshot_opens_whole():
    assert load_snapshot(str(FIXTURES / "snapshot-1.json")).to_json(ascii_only=False) == stored("snapshot-1.json")


def test_a_handoff_is_still_valid_and_a_new_one_has_its_keys(worked):
    old, new = (
        valid_document(stored("handoff-1.json")),
        json.loads(read_handoff(open_transcript(worked.path)).to_json()),
    )
    assert [key for key in new if key in old] == list(old)
    assert new["follow_ups"] == old["follow_ups"]


def test_a_new_handover_has_the_headings_of_a_stored_one_in_order(outlast, worked):
    def headings(page):
        return [line for line in page.splitlines() if line.startswith("#")]

    outlast("state")
    old = headings(stored("handover-1.md"))
    new = headings(handover_markdown(open_transcript(worked.path), durable_items=True))
    assert [heading for heading in new if heading in old] == old
