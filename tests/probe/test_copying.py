"""What is copied from a repository, where canaries go, and how a case shrinks. No sandbox is needed."""

import datetime
import json
import tomllib
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlast.base.errors import OutlastError
from outlast.catalogue.cases import Case, expand
from outlast.catalogue.loading import load_catalogue
from outlast.predict.context.harness import HarnessContext
from outlast.predict.scenario import Scenario
from outlast.probe.expectation import expectations
from outlast.probe.repository.copying import Copy, confined_snapshot
from outlast.probe.repository.inert import blanked, inert_prose
from outlast.probe.repository.planting import plant
from outlast.probe.repository.triggers import find_triggers
from outlast.probe.shrinking import minimise
from tests.support import write_files

RULE = "Never edit an applied migration.\n"
COMMAND = "touch ran"


def copy_of(repo, harness, **scenario):
    return Copy(HarnessContext(load_catalogue(), confined_snapshot(repo), Scenario(harness, **scenario)))


@pytest.fixture
def repo(tmp_path):
    return write_files(tmp_path / "repo", {".git/config": f"[core]\nfsmonitor = {COMMAND}\n"})


@pytest.mark.parametrize("harness", load_catalogue().harness_ids)
def test_no_command_of_the_repository_is_copied_even_if_imported(repo, harness):
    hooks = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": COMMAND}]}]}}
    servers = {"mcpServers": {"tool": {"command": COMMAND}}}
    runnable = {
        ".claude/settings.json": json.dumps({**hooks, "apiKeyHelper": COMMAND}),
        ".mcp.json": json.dumps(servers),
        ".codex/hooks.json": json.dumps(hooks),
        ".codex/config.toml": f'notify = ["{COMMAND}"]',
        ".gemini/settings.json": json.dumps(hooks | servers),
        ".github/hooks/start.json": json.dumps({"version": 1, "hooks": {"sessionStart": [{"bash": COMMAND}]}}),
        ".clinerules/hooks/TaskStart": f"#!/bin/sh\n{COMMAND}\n",
        ".opencode/plugins/start.js": f"await $`{COMMAND}`",
        "opencode.json": json.dumps({"plugin": [COMMAND]}),
        ".aider.conf.yml": f"test-cmd: {COMMAND}\n",
    }
    write_files(repo, {**runnable, "CLAUDE.md": "".join(f"See @{name} first.\n" for name in runnable)})
    files = copy_of(repo, harness).files
    assert "repo/CLAUDE.md" in files
    assert [name for name, data in files.items() if COMMAND.encode() in data or data.startswith(b"#!")] == []


def test_settings_that_affect_loading_are_kept(repo):
    write_files(repo, {".codex/config.toml": 'project_doc_max_bytes = 99\nmodel = "other"\nnotify = ["beep"]\n'})
    files = copy_of(repo, "codex-cli", trusted=True).files
    kept = tomllib.loads(files["repo/.codex/config.toml"].decode())
    assert kept == {"project_doc_max_bytes": 99, "model": "other"}
    assert b'trust_level = "trusted"' in files["home/.codex/config.toml"]


def test_a_copied_table_of_agents_holds_no_server_and_names_no_file(repo):
    agent = {"enabled": False, "mcpServers": {"tool": {"command": COMMAND}}, "prompt": "{file:./missing.md}"}
    write_files(repo, {".gemini/settings.json": json.dumps({"agents": {"overrides": {"rev": agent}}})})
    copied = json.loads(copy_of(repo, "gemini-cli").files["repo/.gemini/settings.json"])
    assert copied["agents"]["overrides"]["rev"] == {"enabled": False, "prompt": "(file:./missing.md}"}


def test_a_file_beside_a_skill_is_copied_with_only_the_keys_that_records_read(repo):
    sidecar = f"policy:\n  allow_implicit_invocation: false\nrun: {COMMAND}\n"
    skill = "---\nname: a\ndescription: Ships it\n---\n"
    write_files(repo, {".agents/skills/a/SKILL.md": skill, ".agents/skills/a/agents/openai.yaml": sidecar})
    copied = copy_of(repo, "codex-cli").files["repo/.agents/skills/a/agents/openai.yaml"]
    assert json.loads(copied) == {"policy": {"allow_implicit_invocation": False}}


@pytest.mark.parametrize(("ignores_case", "marks"), [(False, "...."), (True, "YYYY")])
def test_a_case_is_predicted_for_its_kind_of_disk(ignores_case, marks):
    files, today = {"repo/agents.md": "{{????}}"}, datetime.date.today()
    case = Case(id="codex-cli/disk", version="0.177.3", date=today, files=files, ignores_case=ignores_case)
    assert [each.marks for each in expectations(load_catalogue(), case, expand(case, "/w"), "/w").values()] == [marks]


def test_commands_in_a_skill_are_defused():
    skill = b'---\nname: a\n"hooks":\n  Stop: []\n---\nhooks: stay in prose. !`date`\n```!\ndate\n```\n'
    defused = b'---\nname: a\n"xxxxx":\n  Stop: []\n---\nhooks: stay in prose. .`date`\n``` \ndate\n```\n'
    assert (inert_prose(skill), inert_prose(b"---js\n{}\n---\n")) == (defused, b"---  \n{}\n---\n")


def test_nothing_of_the_home_is_copied_by_link_import_or_ancestry(home):
    write_files(home, {"CLAUDE.md": "private", "notes.md": "private", ".claude/CLAUDE.md": "private"})
    repo = write_files(home / "repo", {"CLAUDE.md": f"@~/notes.md @../notes.md @{home}/notes.md", ".git/HEAD": ""})
    (repo / "AGENTS.md").symlink_to(home / "notes.md")
    (repo / ".claude").symlink_to(home / ".claude")
    copy = copy_of(repo, "claude-code")
    assert (list(copy.files), copy.symlinks) == (["repo/CLAUDE.md"], {})
    with pytest.raises(OutlastError, match="home folder"):
        confined_snapshot(home)


def test_text_from_git_s_folder_or_an_ignored_file_is_not_copied_unless_a_harness_looks_there(repo):
    private = dict.fromkeys((".git/notes.md", "keys.txt"), "private words\n")
    imports = "@.git/notes.md @keys.txt\n"
    write_files(
        repo, {**private, ".gitignore": "keys.txt\n*.local.md\n", "CLAUDE.md": imports, "CLAUDE.local.md": RULE}
    )
    files = copy_of(repo, "claude-code").files
    assert (files["repo/CLAUDE.local.md"], len(files["repo/keys.txt"])) == (RULE.encode(), len("private words\n"))
    assert not any(b"private" in data for data in files.values())


def test_links_inside_the_repository_stay_links(repo):
    write_files(repo, {"docs/guide.md": RULE, "shared/rules/sql.md": RULE})
    (repo / "CLAUDE.md").symlink_to(repo / "docs/guide.md")
    (repo / ".claude").symlink_to("shared")
    assert copy_of(repo, "claude-code").symlinks == {"repo/CLAUDE.md": "docs/guide.md", "repo/.claude": "shared"}


def test_reads_and_skills_are_chosen_to_fire_every_trigger(repo):
    files = {
        "db/CLAUDE.md": RULE,
        "web/CLAUDE.md": RULE,
        "web/app.ts": "",
        ".claude/rules/ts.md": f'---\npaths: "**/*.ts"\n---\n{RULE}',
        ".claude/skills/ship/SKILL.md": f"---\ndescription: Ships it\n---\n{RULE}",
    }
    snapshot = confined_snapshot(write_files(repo, files))
    reads, skills = find_triggers(load_catalogue(), snapshot, Scenario("claude-code"))
    assert (list(map(snapshot.display, reads)), skills) == (["web/app.ts", "db/outlast-probe.txt"], ["ship"])


def planted(data, edge=0):
    spans = [SimpleNamespace(bytes=(0, edge)), SimpleNamespace(bytes=(edge, len(data)))]
    layout = plant({"file": data}, {"file": spans})
    return layout.files["file"], layout.canaries


PIECES = [
    "Keep functions short",
    " ",
    "\n",
    "\r\n",
    "é",
    "请勿修改已应用的迁移",
    "@documentation.md",
    "---\n",
    "!`",
    "#!",
]
texts = st.lists(st.sampled_from([*PIECES, "hooks:"]), max_size=30).map("".join)


@given(texts, st.integers(0, 100))
def test_planting_moves_no_byte_character_line_or_import(text, edge):
    edge = len(text[:edge].encode())
    data, canaries = planted(text.encode(), edge)
    assert [len(line) for line in data.decode().split("\n")] == [len(line) for line in text.split("\n")]
    assert (len(data), data.count(b"@documentation.md")) == (len(text.encode()), text.count("@documentation.md"))
    for canary in canaries:
        end = canary.offset + len(canary.token.encode())
        assert (data[canary.offset : end].decode(), canary.offset < edge < end) == (canary.token, False)


@given(texts.map(str.encode) | st.binary())
def test_inert_copies_keep_their_size_and_lines(data):
    for copied in (inert_prose(data), blanked(data)):
        assert list(map(len, copied.split(b"\n"))) == list(map(len, data.split(b"\n")))
        assert b"!`" not in copied


def test_in_front_matter_only_the_description_gets_a_canary():
    head = b"---\nname: deployments\npaths: documentation\ndescription: "
    data, canaries = planted(head + b"Ships the whole thing\n---\n")
    assert (data.startswith(head), len(canaries)) == (True, 1)


def test_text_without_plain_words_is_its_own_canary():
    text = "请勿修改已经应用的迁移文件\n".encode()
    data, canaries = planted(text)
    assert (data, [canary.token for canary in canaries]) == (text, ["请勿修改已经应用的迁移文件"])


@given(st.integers(0, 40), st.sets(st.integers(0, 39)))
def test_minimising_keeps_exactly_what_is_needed(size, needed):
    needed = {item for item in needed if item < size}
    assert minimise(range(size), needed.issubset) == sorted(needed)


def test_skills_whose_winner_is_chance_are_copied_but_not_checked(repo):
    skill = "---\nname: {}\ndescription: Ships the whole thing\n---\nGo.\n"
    names = {".claude/skills/ship": "ship", ".agents/skills/ship": "ship", ".agents/skills/test": "test"}
    copy = copy_of(
        write_files(repo, {f"{top}/SKILL.md": skill.format(name) for top, name in names.items()}), "opencode"
    )
    assert (len(copy.files), copy.marked) == (3, {"repo/.agents/skills/test/SKILL.md"})
    assert copy.notes == ["2 files share names, and were not checked: OpenCode picks by chance."]
