"""Files as the first release wrote them. Never regenerate a fixture: add one for a new format."""

import hashlib
import json
from pathlib import Path

from outlast.carry.restore.text import restored_words
from outlast.hooks.run.call import HOOKS
from tests.support import write_files

FIXTURES = Path(__file__).parent / "fixtures"
SETTINGS = ".claude/settings.json"


def stored(name):
    return (FIXTURES / name).read_text(encoding="utf-8")


def test_status_reads_stored_entries_and_the_log(outlast, home, repo):
    log = {".local/state/outlast/hooks.log": stored("hooks-1.log")}
    write_files(home, {SETTINGS: stored("user-settings-1.json"), **log})
    write_files(repo, {SETTINGS: stored("project-settings-1.json")})
    hooks = json.loads(outlast("hook-status", "--format", "json").out)["hooks"]
    assert {(hook["scope"], hook["hook"], hook["last"]["outcome"]) for hook in hooks} == {
        (scope, hook, "restored" if hook == "restore" else "wrote") for scope in ("user", "project") for hook in HOOKS
    }


def test_a_stored_receipt_gives_back_the_bytes(outlast, home):
    name = hashlib.sha256(str((home / SETTINGS).resolve()).encode()).hexdigest()[:32]
    receipt = {f".local/state/outlast/receipts/{name}.json": stored("receipt-1.json")}
    write_files(home, {SETTINGS: stored("user-settings-1.json"), **receipt})
    for hook in HOOKS:
        assert outlast("hook-uninstall", hook).code == 0
    assert (home / SETTINGS).read_text() == "{ }"


def test_restored_text_in_an_older_transcript_gives_the_users_words():
    assert list(restored_words(stored("restored-1.txt"))) == [
        "Add a due date to invoices. Never push to main.",
        "Always store money as integer cents.",
        "Why is the export slow?",
    ]
