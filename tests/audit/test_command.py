"""`outlast audit-compact`, with the lines, exit codes and faults of session-handover."""

import json
import os

import pytest

from outlast.report.audit.text import MOST_LISTED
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
        "1 compaction. Of 2 pinned or firm rules, 1 lost.",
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


def test_the_default_report_lists_rules_and_counts_the_rest(outlast, session):
    records = []
    for number in range(12):
        notes = " ".join(f"I tried plugin_{number}_{n}, but it crashed." for n in range(9))
        records += [record("assistant", [{"type": "text", "text": notes}]), *compaction("Work goes on.")]
    path = session(record("user", RULE), record("user", "tabs over spaces"), *records)
    report = outlast("audit-compact", path).out
    assert [line for line in report.splitlines() if "DROPPED" in line] == [f"  DROPPED [constraint] (turn 1): {RULE}"]
    assert "Not shown: 1 possible rule lost, 216 notes and values lost, 10 other" in report
    assert outlast("audit-compact", path, "--all").out.count("DROPPED [rejected]") == 12 * 9


def test_pinned_rules_are_listed_first_when_not_all_fit(outlast, session):
    said = [f"Never edit table_{number}." for number in range(MOST_LISTED)]
    path = session(record("user", "\n".join([*said, "RULE: short answers"])), *compaction("Work goes on."))
    report = outlast("audit-compact", path).out
    assert report.splitlines()[4:6] == [
        "  DROPPED [constraint] (turn 1): short answers",
        "    restore: RULE: short answers",
    ]
    assert "Not shown: 1 more loss" in report


def test_a_possible_rule_fails_no_gate_and_is_not_given_back_as_a_rule(outlast, session):
    path = session(record("user", "hello"), record("user", "tabs over spaces"), *compaction("Work goes on."))
    gates = ([], ["--all"], ["--kind", "constraint"])
    assert [outlast("audit-compact", path, "--fail-on-drop", *gate).code for gate in gates] == [0, 0, 0]
    (item,) = boundaries(outlast, path)[0]["items"]
    assert (item["confidence"], item["restore"]) == ("possible", "I said earlier: tabs over spaces")


def test_another_kind_is_listed_and_gated_only_when_it_is_named(outlast, session):
    path = session(record("user", "Look at src/shop/totals.py"), *compaction("Work goes on."))
    usual, named = (outlast("audit-compact", path, "--fail-on-drop", *kinds) for kinds in ([], ["--kind", "value"]))
    assert (usual.code, "DROPPED" in usual.out, named.code, "DROPPED [value]" in named.out) == (0, False, 1, True)


@pytest.mark.parametrize("form", ["text", "markdown"])
@pytest.mark.parametrize(
    ("said", "heading"),
    [
        (f'<teammate-message teammate_id="lead">Add coupons. {RULE}</teammate-message>', "From the lead agent's brief"),
        (f"Implement the following plan:\n\n1. Add coupons.\n2. {RULE}", "From the approved plan"),
    ],
)
def test_a_brief_and_a_plan_have_their_own_heading(outlast, session, said, heading, form):
    path = session(record("user", said), *compaction("Work goes on."))
    ran = outlast("audit-compact", path, "--fail-on-drop", "--format", form)
    assert (ran.code, "My rule" in ran.out) == (1, False)
    assert ran.out.index(heading) < ran.out.index(RULE)


@pytest.mark.parametrize(("version", "status", "code"), [("2.1.50", "unknown", 0), ("2.1.358", "missing", 1)])
def test_a_skill_is_missing_only_if_the_release_would_record_its_return(outlast, session, version, status, code):
    skill = record("user", "Base directory for this skill: /skills/deploy\n\nTag first.", isMeta=True)
    boundary, summary = compaction("Work goes on.")
    path = session(record("user", "hello"), skill, boundary | {"version": version}, summary)
    assert [fate["status"] for fate in boundaries(outlast, path)[0]["instructions"]] == [status]
    assert outlast("audit-compact", path, "--fail-on-drop").code == code


def test_a_language_without_a_table_and_an_unclear_lift_are_noted(outlast, session):
    said = "Никогда не меняй рабочую базу данных.", "LIFT RULE: migrations"
    report = " ".join(
        outlast("audit-compact", session(*(record("user", s) for s in said), *compaction("Hi."))).out.split()
    )
    assert "No rules were looked for in 1 message in a language" in report
    assert "Nothing was lifted by 'LIFT RULE: migrations'" in report


def test_a_constraint_in_the_state_file_is_audited_as_pinned(outlast, session, tmp_path):
    (tmp_path / "STATE.md").write_text("# State\n\n## Constraints\n\n- Amounts are in cents.\n")
    path = session(record("user", "hello", cwd=str(tmp_path)), *compaction("Work goes on."))
    ran = outlast("audit-compact", path, "--fail-on-drop")
    assert ran.code == 1
    assert "From the state file:\n  DROPPED [constraint] (turn 0): Amounts are in cents." in ran.out


def test_a_line_of_a_key_is_not_shown_as_the_nearest_passage(outlast, session):
    body = "MIIEvQIBADANBgkq/deploy/key/hkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7"
    summary = f"-----BEGIN PRIVATE KEY-----\n{body}\n-----END PRIVATE KEY-----"
    path = session(record("user", "Never print the deploy key."), *compaction(summary))
    assert "MIIEv" not in outlast("audit-compact", path, "--format", "json").out


@pytest.mark.parametrize("middle", ["Fine. " * 3000, "x" * 1_100_000], ids=["sentences", "characters"])
def test_an_endless_message_is_searched_at_both_ends_and_the_report_says_so(outlast, session, middle):
    text = "\n".join([RULE, middle, "Never edit the lock file."])
    ran = outlast("audit-compact", session(record("user", text), *compaction("Work goes on.")))
    assert "Of 2 pinned or firm rules, 2 lost." in ran.out
    assert "1 very long message" in ran.out
