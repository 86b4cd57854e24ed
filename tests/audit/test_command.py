"""`outlast audit-compact`, with the lines, exit codes and faults of session-handover."""

import json
import os

import pytest

from outlast.report.audit.text import SCREEN_ROWS
from tests.audit.sessions import compaction, record, write_transcript
from tests.support import valid_document

RULE = "Never push to main."
NO_BOUNDARY = "No compaction boundary found in this transcript."


@pytest.fixture
def session(tmp_path):
    return lambda *records: write_transcript(tmp_path / "session é.jsonl", *records)


@pytest.fixture
def lossy(session):
    return session(record("user", f"{RULE} Use pnpm, not npm."), *compaction("Use pnpm, not npm."))


def boundaries(outlast, path):
    return valid_document(outlast("audit-compact", path, "--format", "json").out)["boundaries"]


def test_the_lines_that_scripts_match(outlast, lossy):
    ran = outlast("audit-compact", lossy)
    assert ran.code == 0
    assert ran.out.splitlines()[1:] == [
        "1 compaction. Of your 2 constraints, 1 lost.",
        "",
        "boundary 1: extracted=2 survived=1 dropped=1 weakened=0 (manual, turn 1)",
        f"  DROPPED [constraint] (turn 1): {RULE}",
        f"    restore: My rule still stands: {RULE}",
    ]


def test_the_gate_and_its_kinds(outlast, lossy):
    gates = ([], ["--kind", "constraint"], ["--kind", "value", "--kind", "instructions"])
    assert [outlast("audit-compact", lossy, "--fail-on-drop", *kinds).code for kinds in gates] == [1, 1, 0]


def test_out_writes_private_markdown(outlast, lossy, tmp_path):
    out = tmp_path / "audit.md"
    assert outlast("audit-compact", lossy, "--out", out).out == f"Wrote {out} (claude-code / s1)\n"
    headings = [line for line in out.read_text().splitlines() if line.startswith("#")]
    assert headings == ["# Compaction Audit", "## Boundary 1", "### Dropped", "### Survived"]
    assert os.name != "posix" or out.stat().st_mode & 0o777 == 0o600


def test_out_never_replaces_the_transcript(outlast, lossy):
    before = lossy.read_bytes()
    assert outlast("audit-compact", lossy, "--out", lossy).code == 2
    assert lossy.read_bytes() == before


def test_no_session_exits_1(outlast):
    ran = outlast("audit-compact")
    assert (ran.code, ran.err) == (1, "No sessions found.\n")


@pytest.mark.parametrize("content", [None, b"", b"\x00\x01 not a transcript\n"])
def test_an_unreadable_file_is_not_a_clean_audit(outlast, tmp_path, content):
    path = tmp_path / "bad.jsonl"
    if content is not None:
        path.write_bytes(content)
    ran = outlast("audit-compact", path)
    assert (ran.code, ran.out) == (2, "")
    assert "bad.jsonl" in ran.err


def test_a_store_without_summaries_says_so_and_passes_no_gate(outlast, tmp_path):
    path = tmp_path / ".aider.chat.history.md"
    path.write_text(f"# aider chat started at 2026-01-01 10:00:00\n\n#### {RULE}\n")
    ran = outlast("audit-compact", path)
    assert (ran.code, "cannot be audited" in ran.out, NO_BOUNDARY in ran.out) == (0, True, False)
    assert outlast("audit-compact", path, "--fail-on-drop").code == 2


def test_talk_of_compaction_and_titles_are_no_boundary(outlast, session):
    title = {"type": "summary", "summary": "Kafka topics", "leafUuid": "u0"}
    path = session(
        record("user", "Why is the Kafka topic compacted?"), title, record("user", '"subtype":"compact_boundary"')
    )
    ran = outlast("audit-compact", path, "--fail-on-drop")
    assert (ran.code, ran.out.splitlines()[-1]) == (0, NO_BOUNDARY)


def test_a_codex_compaction_is_found(outlast, tmp_path):
    message = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": RULE}]}
    records = [
        ("session_meta", {"id": "c1"}),
        ("response_item", message),
        ("compacted", {"message": "Work went on.", "replacement_history": []}),
    ]
    path = tmp_path / "rollout.jsonl"
    path.write_text("".join(json.dumps({"type": kind, "payload": payload}) + "\n" for kind, payload in records))
    assert [[item["text"] for item in boundary["items"]] for boundary in boundaries(outlast, path)] == [[RULE]]


def test_a_bom_a_second_text_block_and_a_half_written_line(outlast, session):
    path = session(
        record("user", [{"type": "text", "text": "hello"}, {"type": "text", "text": RULE}]), *compaction("Hello.")
    )
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes() + b'{"type":"assis')
    ran = outlast("audit-compact", path)
    assert f"DROPPED [constraint] (turn 1): {RULE}" in ran.out
    assert "Skipped 1 unreadable line" in ran.out


def test_a_rewound_prompt_is_no_loss(outlast, session):
    reply = record("assistant", [{"type": "text", "text": "Ok."}])
    path = session(
        record("user", "hello"),
        reply,
        record("user", RULE),
        reply,
        record("user", "go on", parentUuid="u1"),
        reply,
        *compaction("Hello."),
    )
    assert outlast("audit-compact", path, "--fail-on-drop").code == 0


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
def test_odd_text_stays_text_and_secrets_stay_out(outlast, session, tmp_path, form):
    said = (
        "Never print \ud83d or \x1b[2J in <b>logs</b>.\nThe password is `s3cr3t_hunter`.\nAlways use ghp_" + "a1" * 18
    )
    path = session(record("user", said), *compaction("Always use the token ghp_" + "b2" * 18))
    out = tmp_path / "report"
    assert outlast("audit-compact", path, "--format", form, "--out", out).code == 0
    report = out.read_text(encoding="utf-8")
    assert "Never print" in report
    assert not [text for text in ("\x1b", "hunter", "a1a1", "b2b2") if text in report]


def test_the_default_report_is_one_screen_with_constraints_first(outlast, session):
    records = []
    for number in range(12):
        notes = " ".join(f"I tried plugin_{number}_{n}, but it crashed." for n in range(9))
        records += [record("assistant", [{"type": "text", "text": notes}]), *compaction("Work goes on.")]
    path = session(record("user", RULE), *records)
    lines = outlast("audit-compact", path).out.splitlines()
    assert len(lines) <= SCREEN_ROWS
    assert next(line for line in lines if "DROPPED" in line).endswith(RULE)
    assert "--all" in lines[-1]
    assert outlast("audit-compact", path, "--all").out.count("DROPPED [rejected]") == 12 * 9


@pytest.mark.parametrize("middle", ["Fine. " * 3000, "x" * 1_100_000], ids=["sentences", "characters"])
def test_an_endless_message_is_searched_at_both_ends_and_the_report_says_so(outlast, session, middle):
    text = "\n".join([RULE, middle, "Never edit the lock file."])
    ran = outlast("audit-compact", session(record("user", text), *compaction("Work goes on.")))
    assert "Of your 2 constraints, 2 lost." in ran.out
    assert "1 very long message" in ran.out
