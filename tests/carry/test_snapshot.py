import json
import os
from pathlib import Path

import pytest

from outlast.carry.saved_files.snapshot import load_snapshot
from tests.support import has_mode, valid_document, write_files

OLD_SNAPSHOT = Path(__file__).parent / "fixtures" / "snapshot-0.5.0.json"
SKILL = ".claude/skills/release/SKILL.md"
FRONT_MATTER = "---\nname: release\n---\n"
RULES = "# Billing\nRun the tests first.\n"
NEW_RULE = "Never deploy on Fridays."


@pytest.fixture
def audit(outlast, repo):
    """Takes a snapshot, and gives a function that audits against it."""
    write_files(repo, {SKILL: f"{FRONT_MATTER}Tag only from main.\n", "CLAUDE.md": RULES, "MEMORY.md": "Notes.\n"})
    ran = outlast("snapshot", "-o", "before.json")
    assert ran.out == "Wrote before.json (1 skill(s), CLAUDE.md yes, MEMORY.md yes)\n"
    return lambda *more: valid_document(outlast("audit", "--snapshot", "before.json", "--format", "json", *more).out)


def categories(report):
    return [problem["category"] for problem in report["problems"]]


def test_a_snapshot_of_session_handover_opens_whole_and_is_written_back_the_same():
    assert load_snapshot(str(OLD_SNAPSHOT)).to_json(ascii_only=False) == OLD_SNAPSHOT.read_text(encoding="utf-8")


def test_the_same_files_give_the_same_records_as_session_handover(outlast, repo, home):
    old = json.loads(OLD_SNAPSHOT.read_bytes())
    for record in (*old["skills"], old["claude_md"], old["memory_md"]):
        moved = record["path"].replace("/srv/demo/repo", str(repo)).replace("/srv/demo/home", str(home))
        record["path"] = os.path.normpath(moved)
        write_files(repo, {record["path"]: record["content"]})
        os.utime(record["path"], (1.5, 1.5))
        record["mtime"] = 1.5
    new = valid_document(outlast("snapshot").out)
    assert list(new) == list(old)
    assert all(new[key] == old[key] for key in ("skills", "claude_md", "memory_md"))


def test_what_cannot_be_read_is_named_and_other_encodings_are_text(outlast, repo, monkeypatch):
    write_files(repo, {"conf/CLAUDE.md": "Déjà".encode("utf-16"), "conf/skills/a/SKILL.md": "été".encode("latin-1")})
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(repo / "conf"))
    ran = outlast("snapshot", "--memory", "nowhere.md", "-o", "s.json")
    snapshot = load_snapshot("s.json")
    assert (snapshot.claude_md.content, snapshot.skills[0].content, snapshot.memory_md) == ("Déjà", "été", None)
    assert "nowhere.md" in ran.err
    assert has_mode("s.json", 0o600)


@pytest.mark.parametrize(
    "content",
    [None, "", "[]", "[" * 100_000, '{"format": "x"}', '{"format": "session-handover-snapshot", "skills": [3]}'],
    ids=range(6),
)
def test_a_bad_snapshot_exits_2(outlast, repo, content):
    write_files(repo, {} if content is None else {"s.json": content})
    ran = outlast("audit", "--snapshot", "s.json")
    assert ran.code == 2
    assert ran.err.startswith("Cannot load snapshot: s.json")


def test_format_is_the_only_key_required(outlast, repo):
    write_files(repo, {"s.json": '\ufeff{"format": "session-handover-snapshot"}'})
    assert outlast("audit", "--snapshot", "s.json", "--fail-on-problem").code == 0


def test_touching_a_skill_is_not_a_stale_reattach(audit, repo, session):
    os.utime(repo / SKILL, (2e9, 2e9))
    session.user("Release.").invoke("release", "Tag only from main.").compact().reattach(
        "release", "Tag only from main."
    )
    assert categories(audit()) == categories(audit("--with-summary")) == []


def test_missing_files_fail_the_gate_only_when_asked(outlast, audit, repo):
    (repo / SKILL).write_text(FRONT_MATTER)
    (repo / "MEMORY.md").unlink()
    assert categories(audit()) == ["missing-skill-body", "missing-file"]
    assert "problems: 2" in outlast("audit", "--snapshot", "before.json").out
    ran = outlast("audit", "--snapshot", "before.json", "--out", "a.md", "--fail-on-problem")
    assert (ran.code, ran.out) == (1, "Wrote a.md (2 problem(s))\n")
    assert (repo / "a.md").read_text().startswith("# Snapshot Audit\n")
    assert outlast("audit", "--snapshot", "before.json", "--with-summary").code == 1


def test_moved_files_are_found_through_the_options(audit, repo):
    (repo / ".claude").rename(repo / "moved")
    (repo / "CLAUDE.md").rename(repo / "RULES.md")
    assert categories(audit("--skills-dir", "moved/skills", "--claude-md", "RULES.md")) == []


@pytest.mark.parametrize(
    ("on_disk", "reattached", "expected"),
    [
        ("Tag only from stable.", "Tag only from main.", ["stale-reattach"]),
        ("Tag only from stable.", "Tag only from stable.", []),
        ("Tag only from main.", "Tag from any branch.", ["stale-reattach"]),
        ("Tag $ARGUMENTS from main.", "Tag v2 from main.", []),
        ("Tag only from main.", None, ["missing-skill-body"]),
    ],
)
def test_a_skill_is_judged_by_what_was_reattached(audit, repo, session, on_disk, reattached, expected):
    (repo / SKILL).write_text(FRONT_MATTER + on_disk)
    session.user("Release.").invoke("release", reattached or on_disk).compact()
    if reattached:
        session.reattach("release", reattached)
    assert categories(audit("--session", "abc")) == expected


def test_a_skill_that_was_cut_is_not_stale(audit, repo, session):
    body = "".join(f"Step {number} comes next.\n" for number in range(100))
    (repo / SKILL).write_text(body)
    session.user("Release.").invoke("release", body).compact().reattach("release", body[:1005] + "\n[cut]")
    report = audit("--with-summary")
    assert categories(report) == []
    assert "cut short" in report["notes"][0]


@pytest.mark.parametrize(
    ("summary", "sent_again", "confirmed"),
    [
        ("Work goes on.", RULES + NEW_RULE, []),
        ("Work goes on.", RULES, [True]),
        ("Work goes on.", None, [False]),
        (NEW_RULE, None, []),
        ("Deploy on Fridays.", None, [False]),
    ],
)
def test_new_text_is_lost_only_if_the_model_lacks_it(audit, repo, session, summary, sent_again, confirmed):
    (repo / "CLAUDE.md").write_text(f"{RULES}{NEW_RULE}\n<!-- for people -->\n")
    session.user("Deploy.").instructions("CLAUDE.md", RULES).compact(summary).user("Go on.")
    if sent_again:
        session.instructions("CLAUDE.md", sent_again)
    session.agent("Done.")
    problems = audit("--with-summary")["problems"]
    assert [problem["confirmed"] for problem in problems] == confirmed
    assert all((p["category"], p["lines"]) == ("claude-md-new-text-lost", [NEW_RULE]) for p in problems)


def test_a_file_that_is_due_with_the_next_prompt_is_not_lost_yet(audit, repo, session):
    (repo / "CLAUDE.md").write_text(RULES + NEW_RULE)
    session.user("Deploy.").instructions("CLAUDE.md", RULES).compact()
    assert categories(audit()) == ["claude-md-new-text-lost"]
    assert categories(audit("--with-summary")) == []


def test_a_removed_rule_that_the_model_still_has_is_stale(audit, repo, session):
    (repo / "CLAUDE.md").write_text("# Billing\n")
    session.user("Deploy.").compact().instructions("CLAUDE.md", RULES)
    assert categories(audit("--with-summary")) == ["stale-reattach"]


def test_a_paraphrase_in_the_summary_does_not_stand_for_a_skill(audit, session):
    session.user("Release.").invoke("release", "Tag only from main.").compact("Releases are tagged only from main.")
    assert categories(audit("--with-summary")) == ["missing-skill-body"]
