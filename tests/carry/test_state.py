import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlast.audit.items import Item
from outlast.carry.state.file import LEDGER, SECTIONS, TITLES, find_state, parse_state
from outlast.carry.state.staleness import missing_paths
from outlast.carry.state.update import Offer, updated
from tests.carry.sessions import Session, under
from tests.support import has_mode, valid_document, write_files

HEADINGS = [f"{marks} {title}" for titles in TITLES.values() for title in titles.values() for marks in ("#", "##")]
ODD_LINES = ["", "```", "~~~", "<!--", "-->", "---", "===", "## Notes", "### Detail", "- item", "**Goal**", "  x"]
LINES = st.sampled_from(HEADINGS + ODD_LINES) | st.text(max_size=30)
FILES = st.builds(
    lambda lines, newline, last: newline.join(lines) + newline * last,
    st.lists(LINES, max_size=14),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
TEXTS = st.sampled_from(["Never push to main.", "## Goal", "a --> b", "<!-- x", "```"]) | st.text(
    min_size=1, max_size=30
)
OFFERS = st.lists(
    st.builds(lambda name, text: Offer(name, Item("constraint", text, "user", 1)), st.sampled_from(SECTIONS), TEXTS),
    max_size=5,
)


def update(text, offers):
    return "".join(updated(parse_state(text), offers, "s", 1, None).state.lines)


@given(FILES, OFFERS)
def test_an_update_keeps_every_line_that_a_person_wrote_in_order(text, offers):
    remaining = iter(parse_state(update(text, offers)).lines)
    for line in parse_state(text).lines:
        assert any(kept == line or (line[-1] not in "\r\n" and kept.rstrip("\r\n") == line) for kept in remaining)


@given(FILES, OFFERS)
def test_a_second_update_changes_nothing(text, offers):
    once = update(text, offers)
    assert update(once, offers) == once


@given(OFFERS, st.data())
def test_a_deleted_line_stays_deleted(offers, data):
    lines = update("", offers).splitlines(keepends=True)
    kept = [line for line in lines if LEDGER.match(line) or data.draw(st.booleans())]
    assert parse_state(update("".join(kept), offers)).text == parse_state("".join(kept)).text


@given(OFFERS)
def test_no_entry_can_become_a_heading_or_hide_one(offers):
    state = parse_state(update("", offers))
    assert [section.title for section in state.sections.values()] == list(TITLES["en"].values())


def test_each_item_goes_under_its_heading_in_a_private_file(outlast, worked, repo):
    assert outlast("state").out.startswith("Created STATE.md")
    text = (repo / "STATE.md").read_text()
    assert under(text, "Goal").startswith("Add a due date to invoices.")
    assert under(text, "Constraints") == "- Never push to main.\n- Always store money as integer cents."
    assert "because a view cannot be indexed. (agent's note)" in under(text, "Decisions and reasons")
    assert "trigger" in under(text, "Tried and rejected")
    assert "missing index" in under(text, "Unverified hypotheses")
    assert "`MAX_TERM_DAYS`" in under(text, "Exact references")
    assert has_mode(repo / "STATE.md", 0o600)
    assert valid_document(outlast("state", "--format", "json").out)["outcome"] == "unchanged"


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")]
)
def test_a_french_file_keeps_its_encoding_line_ends_and_extra_sections(outlast, worked, repo, encoding, newline):
    mine = "# État\n\n## Objectif\nLivrer l'échéance.\n\n## CONTRAINTES :\n- Pas de SQL brut.\n\n## Mes idées\nÀ voir\n"
    path = repo / "STATE.md"
    path.write_bytes(mine.replace("\n", newline).encode(encoding))
    path.chmod(0o644)
    worked.user("Never use the → sign in labels.")
    assert outlast("state").code == 0
    raw = path.read_bytes().decode(encoding)
    text = raw.replace(newline, "\n")
    assert raw.count("\n") == raw.count(newline)
    assert under(text, "Objectif") == "Livrer l'échéance."
    assert under(text, "CONTRAINTES :").startswith("- Pas de SQL brut.\n- Never push to main.")
    assert "sign in labels" in under(text, "CONTRAINTES :")
    assert under(text, "Mes idées") == "À voir"
    assert "(note de l'agent)" in under(text, "Hypothèses non vérifiées")
    assert has_mode(path, 0o644)


@pytest.mark.parametrize(
    "heading", ["## 2. Constraints", "# contraintes", "Constraints\n---", "**Contraintes :**", "### 🚧 Règles ###"]
)
def test_headings_read_as_people_write_them(heading):
    assert [entry.text for entry in parse_state(f"{heading}\n* No SQL.\n").entries("constraints")] == ["No SQL."]


def test_headings_in_code_and_comments_are_not_headings():
    assert list(parse_state("## Goal\n```\n## Constraints\n```\n<!--\n## Decisions\n-->\n").sections) == ["goal"]


def test_a_reworded_line_does_not_return_but_a_similar_new_rule_is_added(outlast, worked, repo):
    outlast("state")
    path = repo / "STATE.md"
    path.write_text(path.read_text().replace("- Always store money as integer cents.", "- Cents only!"))
    worked.user("Never push to release.")
    outlast("state")
    assert under(path.read_text(), "Constraints") == "- Never push to main.\n- Cents only!\n- Never push to release."


def test_runs_at_once_all_land(home, repo):
    rules = [f"Never edit the {name} module." for name in ("billing", "search", "export", "login")]
    paths = [Session(home, repo, f"s{number}").user(rule).path for number, rule in enumerate(rules)]
    runs = [subprocess.Popen([sys.executable, "-m", "outlast", "state", p], stdout=subprocess.DEVNULL) for p in paths]
    assert [run.wait() for run in runs] == [0] * 4
    assert {entry.text for entry in find_state(str(repo)).entries("constraints")} == set(rules)
    assert sorted(os.listdir(repo)) == [".git", "STATE.md"]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("# Deployment state\nAll green.\n", "none of the six headings"),
        ("## Goal\n<!-- outlast-state 2 -->\n", "newer outlast"),
        ("## Goal\n\0\0", "not a text file"),
    ],
)
def test_a_file_that_is_not_ours_to_change_is_refused(outlast, worked, repo, content, complaint):
    write_files(repo, {"STATE.md": content})
    ran = outlast("state")
    assert (ran.code, (repo / "STATE.md").read_text()) == (2, content)
    assert complaint in ran.err


def test_dry_run_writes_nothing_and_no_session_gives_the_headings(outlast, repo):
    assert outlast("state", "--dry-run").code == 0
    assert not (repo / "STATE.md").exists()
    assert outlast("state", "--language", "fr").code == 0
    assert [section.title for section in find_state(str(repo)).sections.values()] == list(TITLES["fr"].values())


def test_the_file_is_found_from_a_subfolder_or_by_variable(repo, monkeypatch):
    write_files(repo, {"STATE.md": "## Goal\nA", "notes/now.md": "## Goal\nB", "db/x": ""})
    assert find_state(str(repo / "db")).entries("goal")[0].text == "A"
    monkeypatch.setenv("OUTLAST_STATE", "notes/now.md")
    assert find_state(str(repo / "db")).entries("goal")[0].text == "B"


def test_check_fails_once_the_session_has_moved_on(outlast, worked):
    outlast("state")
    assert outlast("state", "--check").code == 0
    for _ in range(10):
        worked.user("ok").agent("Done.")
    ran = outlast("state", "--check")
    assert ran.code == 1
    assert "20 turns" in ran.out


def test_a_hand_written_file_is_stale_by_the_clock(outlast, worked, repo):
    write_files(repo, {"STATE.md": "## Goal\nShip."})
    assert outlast("state", "--check").code == 0
    then = worked.path.stat().st_mtime - 3 * 3600 - 5
    os.utime(repo / "STATE.md", (then, then))
    assert "3 hours" in outlast("state", "--check").out


def test_a_rule_that_was_taken_back_is_pointed_out(outlast, worked):
    outlast("state")
    worked.user("You can push to main now.")
    (warning,) = valid_document(outlast("state", "--format", "json").out)["warnings"]
    assert warning.endswith("taken back: Never push to main.")


def test_only_paths_that_are_gone_are_reported(repo):
    write_files(repo, {"src/api/invoices.py": "", "docs/a b.md": ""})
    text = (
        "## Decisions\n- Node.js and/or `origin/main`, `/api/v1/users`, https://x.org/a/b.md, github.com/a/b.go\n"
        "- `api/invoices.py`, `invoices.py:12`, `docs/a b.md`, `src/*.py`, `pytest src/api -q`, `./...`\n"
        "- See src/api/gone.py:12.\n"
        "## Tried and rejected\n- `src/trigger.sql`\n"
        "## Exact references\n- old.toml\n- `lib/legacy/`\n"
    )
    gone = missing_paths(parse_state(text, str(repo / "STATE.md")))
    assert gone == [(4, "src/api/gone.py"), (8, "old.toml"), (9, "lib/legacy/")]


def test_reading_the_state_file_imports_no_heavy_library():
    code = "import sys, outlast.carry.state.staleness; sys.exit(bool({'attrs', 'cattrs'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_link_out_of_the_project_is_followed_only_when_named(outlast, worked, repo, tmp_path):
    (repo / "STATE.md").symlink_to(tmp_path / "elsewhere.md")
    assert (outlast("state").code, (tmp_path / "elsewhere.md").exists()) == (2, False)
    assert outlast("state", "--state", "STATE.md").code == 0
    assert (repo / "STATE.md").is_symlink()
    assert "Never push to main." in (tmp_path / "elsewhere.md").read_text()


def test_a_file_yet_to_be_written_is_not_gone_until_it_has_existed(outlast, session, repo):
    session.user("Write the importer in src/importer.py, please.")
    for _ in range(2):
        outlast("state")
        assert outlast("state", "--check").code == 0
    write_files(repo, {"src/importer.py": ""})
    outlast("state")
    (repo / "src/importer.py").unlink()
    assert "names src/importer.py" in outlast("state", "--check").out
