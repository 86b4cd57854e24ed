"""Facts about the real harnesses that a case cannot show. Records name this file as their evidence."""

import contextlib
import re

import pytest

from outlast.probe.run import open_session
from outlast.probe.sandbox.process import ProbeError
from outlast.probe.sandbox.workspace import open_workspace
from tests.probe.harnesses import installed, marker

SKILL = "---\nname: deploy\ndescription: {}\n---\n{}\n"


def on(harness, *values):
    return pytest.param(harness, *values, marks=marker(harness), id=" ".join((harness, *map(ascii, values)))[:60])


@contextlib.contextmanager
def session_with(harness, files, start="repo"):
    """`{root-dashed}` in a name is the repository's path with dashes."""
    installation = installed(harness)
    with open_workspace(start, installation.cache) as workspace:
        dashed = re.sub("[^A-Za-z0-9]", "-", str(workspace.repo))
        workspace.lay_out({name.replace("{root-dashed}", dashed): text for name, text in files.items()})
        with open_session(installation, workspace) as session:
            yield session


def first_request(harness, files, start="repo"):
    with session_with(harness, files, start) as session:
        return session.say("Hello.")[0].text


@pytest.mark.parametrize(
    ("harness", "name", "text"),
    [
        on("codex-cli", "home/.codex/config.toml", "project_doc_fallback_filenames = ["),
        on("gemini-cli", "repo/.gemini/settings.json", "\ufeff{}"),
        on("gemini-cli", "repo/.gemini/settings.json", '{"context": {},}'),
        on("opencode", "repo/opencode.json", '{"instructions": ['),
        on("aider", "repo/.aider.conf.yml", "read: [TEAM.md\n"),
    ],
)
def test_malformed_settings_stop_the_harness(harness, name, text):
    with pytest.raises(ProbeError, match=re.escape(name.rpartition("/")[2])):
        first_request(harness, {name: text})


@pytest.mark.parametrize(
    ("harness", "utf16", "latin1"),
    [
        on("claude-code", "CLAUDE.md", "app/CLAUDE.md"),
        on("codex-cli", "AGENTS.md", "app/AGENTS.md"),
        on("gemini-cli", "GEMINI.md", "app/GEMINI.md"),
        on("opencode", "AGENTS.md", "app/AGENTS.md"),
        on("copilot-cli", "AGENTS.md", "app/AGENTS.md"),
        on("cline", "app/AGENTS.md", "app/.clinerules"),
    ],
)
def test_utf16_is_garbled_and_latin1_loses_its_accents(harness, utf16, latin1):
    files = {f"repo/{utf16}": "CNRY-wide\n".encode("utf-16"), f"repo/{latin1}": "Café CNRY-latin\n".encode("latin-1")}
    sent = first_request(harness, files, "repo/app")
    assert "\0".join("CNRY-wide") in sent
    assert "Caf\ufffd CNRY-latin" in sent


@pytest.mark.all_harnesses
def test_aider_leaves_out_what_is_not_utf8():
    texts = {f"repo/{name}.md": f"Café CNRY-{name}\n".encode(name) for name in ("utf-8", "utf-16", "latin-1")}
    sent = first_request("aider", {**texts, "repo/.aider.conf.yml": "read: [utf-8.md, utf-16.md, latin-1.md]\n"})
    assert re.findall(r"CNRY-[\w-]+", sent.replace("\0", "")) == ["CNRY-utf-8"]


@pytest.mark.real_harness
def test_claude_code_keeps_auto_memory_by_git_root():
    files = {
        f"home/.claude/projects/{{root-dashed}}{end}/memory/MEMORY.md": f"CNRY-root{end}\n" for end in ("", "-app")
    }
    assert re.findall(r"CNRY-[\w-]+", first_request("claude-code", files, "repo/app")) == ["CNRY-root"]


@pytest.mark.real_harness
def test_a_worktree_shares_the_auto_memory_of_its_main_checkout():
    files = {
        "side/.git": "gitdir: ../repo/.git/worktrees/side\n",
        "repo/.git/worktrees/side/HEAD": "ref: refs/heads/side\n",
        "repo/.git/worktrees/side/commondir": "../..\n",
        "repo/.git/worktrees/side/gitdir": "../../../../side/.git\n",
        "home/.claude/projects/{root-dashed}/memory/MEMORY.md": "CNRY-main\n",
    }
    assert "CNRY-main" in first_request("claude-code", files, "side")


@pytest.mark.real_harness
def test_invoking_a_claude_code_skill_again_brings_back_its_cut_end():
    body = "Keep it short.\n" * 2000 + "CNRY-end"
    with session_with(
        "claude-code", {"repo/.claude/skills/deploy/SKILL.md": SKILL.format("Ship it.", body)}
    ) as session:
        invoked = session.touch([], ["deploy"])[-1]
        session.fill()
        session.compact()
        requests = [invoked, session.say("Carry on.")[0], session.touch([], ["deploy"])[-1]]
    assert ["CNRY-end" in request.text for request in requests] == [True, False, True]


@pytest.mark.all_harnesses
def test_opencode_lists_one_of_two_skills_with_one_name():
    """Which one differs from run to run."""
    files = {
        f"repo/.{top}/skills/deploy/SKILL.md": SKILL.format(f"CNRY-{top}", "Go.") for top in ("claude", "opencode")
    }
    assert len(set(re.findall(r"CNRY-\w+", first_request("opencode", files)))) == 1


@pytest.mark.all_harnesses
def test_a_gemini_command_needs_a_prompt_which_a_compaction_drops():
    texts = {
        "git/ship": 'prompt = "CNRY-ship"',
        "bare": 'description = "CNRY-bare"',
        "odd": 'prompt = "CNRY-odd"\ndescription = 5',
        "broken": "prompt = CNRY-broken",
    }
    with session_with("gemini-cli", {f"repo/.gemini/commands/{n}.toml": text for n, text in texts.items()}) as session:
        for name in texts:
            session.driver.say(f"/{name.replace('/', ':')} now")  # What is no command is sent as it was typed.
        before = session.say("More.")[0]
        session.fill()
        session.compact()
        after = session.say("Carry on.")[0]
    assert [re.findall(r"CNRY-\w+", request.text) for request in (before, after)] == [["CNRY-ship"], []]


@pytest.mark.all_harnesses
@pytest.mark.parametrize("key", ["tools: Read, Grep", "color: blue", "mode: helper"])
def test_an_agent_with_a_key_of_the_wrong_form_stops_opencode(key):
    with pytest.raises(ProbeError, match=r"reviewer\.md"):
        first_request("opencode", {"repo/.opencode/agents/reviewer.md": f"---\n{key}\n---\nReview it.\n"})
